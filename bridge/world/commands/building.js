const { AIR } = require('../data/blocks')
const { translate } = require('../data/text')
const { cellsIn, chunkKey, chunkOfKey } = require('../geometry')
const { breakBlock } = require('../rules/breaking')
const { containerAt } = require('../rules/containers')
const {
  readBlock,
  readBlockTest,
  readCoordinate,
  readLoadedCell,
  readRegion,
} = require('./arguments')
const { loadContainer } = require('./nbt-views')
const { failure } = require('./reader')

const OVERWORLD = 'minecraft:overworld'
const MOST_FORCED_AT_ONCE = 256

/**
 * As in the game, a container that is overwritten is emptied first, even by the same block.
 * @param {Game} game @param {Vec3} cell @param {ReturnType<typeof readBlock>} placed @param {string} mode
 */
function put(game, cell, { block, nbt }, mode) {
  const wasAir = game.block(cell).isAir
  if (mode === 'keep' && !wasAir) return false
  const destroyed = mode === 'destroy' && !wasAir
  if (destroyed) breakBlock(game, cell)
  if (!wasAir) containerAt(game, cell)?.items.fill(null)
  if (!game.setBlock(cell, block)) return destroyed
  const container = nbt && containerAt(game, cell)
  if (container) loadContainer(container, nbt)
  return true
}

/** @type {Command} */
function setblock(reader, source) {
  const cell = readLoadedCell(reader, source)
  const placed = readBlock(reader)
  const mode = reader.more ? reader.choice('replace', 'keep', 'destroy') : 'replace'
  reader.end()
  if (!put(source.game, cell, placed, mode)) throw failure('commands.setblock.failed')
  return translate('commands.setblock.success', ...cell.toArray())
}

/** @type {Command} */
function fill(reader, source) {
  const { game } = source
  const { box, volume } = readRegion(reader, source)
  const placed = readBlock(reader)
  const mode = reader.more
    ? reader.choice('replace', 'keep', 'destroy', 'hollow', 'outline')
    : 'replace'
  const wanted = mode === 'replace' && reader.more ? readBlockTest(reader, source) : () => true
  reader.end()
  const limit = Number(game.gamerules.commandModificationBlockLimit)
  if (volume > limit) throw failure('commands.fill.toobig', limit, volume)
  const shell = mode === 'hollow' || mode === 'outline'
  let filled = 0
  for (const cell of cellsIn(box)) {
    const inner =
      shell && cell.toArray().every((at, axis) => at > box[axis] && at < box[axis + 3] - 1)
    if (!wanted(cell) || (inner && mode === 'outline')) continue
    if (put(game, cell, inner ? { block: AIR, nbt: null } : placed, mode)) filled++
  }
  if (filled === 0) throw failure('commands.fill.failed')
  return translate('commands.fill.success', filled)
}

/** @param {number} key */
const chunkLabel = (key) => `[${Object.values(chunkOfKey(key)).join(', ')}]`

/** @type {Command} */
function forceload(reader, { game, position }) {
  const forced = game.forcedChunks
  const action = reader.choice('add', 'remove', 'query')
  if (action === 'remove' && reader.accept('all')) {
    reader.end()
    forced.clear()
    return translate('commands.forceload.removed.all', OVERWORLD)
  }
  if (action === 'query' && !reader.more) {
    const list = [...forced].map(chunkLabel).join(', ')
    if (forced.size === 0) throw failure('commands.forceload.added.none', OVERWORLD)
    if (forced.size === 1) return translate('commands.forceload.list.single', OVERWORLD, list)
    return translate('commands.forceload.list.multiple', forced.size, OVERWORLD, list)
  }
  const readChunk = () =>
    [position.x, position.z].map((from) => Math.floor(readCoordinate(reader, from, 'int') / 16))
  const a = readChunk()
  const b = action !== 'query' && reader.more ? readChunk() : a
  reader.end()
  if (action === 'query') {
    const key = chunkKey(a[0], a[1])
    const verdict = forced.has(key) ? 'success' : 'failure'
    return translate(`commands.forceload.query.${verdict}`, chunkLabel(key), OVERWORLD)
  }
  const [x0, z0, x1, z1] = [Math.min, Math.max].flatMap((end) => [end(a[0], b[0]), end(a[1], b[1])])
  const area = (x1 - x0 + 1) * (z1 - z0 + 1)
  if (area > MOST_FORCED_AT_ONCE)
    throw failure('commands.forceload.toobig', MOST_FORCED_AT_ONCE, area)
  const adding = action === 'add'
  const keys = [...cellsIn([x0, 0, z0, x1 + 1, 1, z1 + 1])].map(({ x, z }) => chunkKey(x, z))
  const changed = keys.filter((key) => forced.has(key) !== adding)
  for (const key of changed) forced[adding ? 'add' : 'delete'](key)
  const done = `commands.forceload.${adding ? 'added' : 'removed'}`
  if (changed.length === 0) throw failure(`${done}.failure`)
  if (changed.length === 1) return translate(`${done}.single`, chunkLabel(changed[0]), OVERWORLD)
  const corners = [chunkKey(x0, z0), chunkKey(x1, z1)].map(chunkLabel)
  return translate(`${done}.multiple`, changed.length, OVERWORLD, ...corners)
}

module.exports = { setblock, fill, forceload }
