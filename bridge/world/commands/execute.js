const { translate } = require('../data/text')
const { cellsIn } = require('../geometry')
const { readBlockTest, readCell, readLoadedCell, readPoint, readRegion } = require('./arguments')
const { readHolder } = require('./data')
const { follow, readPath } = require('./nbt-paths')
const { blockTag } = require('./nbt-views')
const { CommandError, failure } = require('./reader')
const { readSelector, select } = require('./selectors')
const { print } = require('./snbt')

const MOST_COMPARED = 32768

/** @param {Reader} reader @param {Source} source @returns {{passed: boolean, count: number}} */
function compareRegions(reader, source) {
  const { game } = source
  const { low, box, volume } = readRegion(reader, source)
  const offset = readLoadedCell(reader, source).minus(low)
  const masked = reader.choice('all', 'masked') === 'masked'
  if (volume > MOST_COMPARED) throw failure('commands.execute.blocks.toobig', MOST_COMPARED, volume)
  const cells = [...cellsIn(box)].filter((cell) => !masked || !game.block(cell).isAir)
  /** @param {Vec3} cell */
  const contents = (cell) => `${game.block(cell).state} ${print(blockTag(game, cell)?.Items ?? '')}`
  const passed = cells.every((cell) => contents(cell) === contents(cell.plus(offset)))
  return { passed, count: cells.length }
}

/** @param {Reader} reader @param {Source} source @returns {{passed: boolean, count?: number}} */
function testCondition(reader, source) {
  const kind = reader.choice('block', 'blocks', 'entity', 'data', 'loaded')
  if (kind === 'blocks') return compareRegions(reader, source)
  if (kind === 'loaded') return { passed: source.game.isLoaded(readCell(reader, source)) }
  if (kind === 'block') {
    const cell = readLoadedCell(reader, source)
    return { passed: readBlockTest(reader, source)(cell) }
  }
  const tag = kind === 'data' && readHolder(reader, source).tag
  const found = tag ? follow(readPath(reader), tag).found : select(readSelector(reader), source)
  return { passed: found.length > 0, count: found.length }
}

/** @param {Command} dispatch runs the command after `run` @returns {Command} */
function executeWith(dispatch) {
  /** @type {Command} */
  function execute(reader, source) {
    const word = reader.choice('if', 'unless', 'as', 'at', 'positioned', 'run')
    if (word === 'run') return dispatch(reader, source)
    if (word === 'positioned')
      return execute(reader, { ...source, position: readPoint(reader, source) })
    if (word === 'as' || word === 'at') return fork(reader, source, word)
    const { passed, count } = testCondition(reader, source)
    const holds = passed === (word === 'if')
    if (reader.more) return holds ? execute(reader, source) : undefined
    const key = `commands.execute.conditional.${holds ? 'pass' : 'fail'}`
    const verdict =
      passed && count !== undefined ? translate(`${key}_count`, count) : translate(key)
    if (!holds) throw new CommandError(verdict)
    source.reply(verdict)
  }

  /** Runs the rest once for each entity. As in the game, a branch that fails says nothing. @param {Reader} reader @param {Source} source @param {string} word */
  function fork(reader, source, word) {
    const entities = select(readSelector(reader), source)
    const rest = reader.at
    for (const entity of entities) {
      reader.at = rest
      const change = word === 'as' ? { entity, name: entity.name } : { position: entity.position }
      try {
        execute(reader, { ...source, ...change })
      } catch (error) {
        // Only a syntax error has a second line, which points at the place.
        if (!(error instanceof CommandError) || error.lines.length > 1) throw error
      }
    }
  }

  return execute
}

module.exports = { executeWith }
