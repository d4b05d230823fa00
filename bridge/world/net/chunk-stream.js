const { chunkKey, chunkKeyAt, chunkOfKey } = require('../geometry')

const CHUNKS_PER_BATCH = 9
/** Generating and packing may take this much of a tick, over all players. */
const BUDGET_MS = 25
const EVICT_EVERY_TICKS = 600

/** Unloads what the player has left behind and lists what it lacks, nearest last. @param {Player} player */
function recentre(player) {
  const { view, game } = player
  const radius = game.settings.viewDistance
  view.centre = chunkKeyAt(player.position)
  const centre = chunkOfKey(view.centre)
  player.send('update_view_position', centre)
  const wanted = []
  for (let dx = -radius; dx <= radius; dx++) {
    for (let dz = -radius; dz <= radius; dz++) {
      wanted.push({ key: chunkKey(centre.chunkX + dx, centre.chunkZ + dz), far: dx * dx + dz * dz })
    }
  }
  const keys = new Set(wanted.sort((a, b) => b.far - a.far).map(({ key }) => key))
  for (const key of view.chunks.difference(keys)) {
    view.chunks.delete(key)
    player.send('unload_chunk', chunkOfKey(key))
  }
  view.missing = [...keys].filter((key) => !view.chunks.has(key))
  game.viewChanged()
}

/**
 * Sends one batch, of at least one chunk if any is missing. In lockstep it has them all, since
 * the machine's speed must not decide what a bot sees.
 * @param {Game} game @param {Player} player
 */
function sendChunks(game, player, deadline = performance.now() + BUDGET_MS) {
  const { view, connection } = player
  const { isLockstep } = game.pacer
  if (view.centre !== chunkKeyAt(player.position)) recentre(player)
  if (!game.gamerules.sendChunks) return
  if (view.missing.length === 0 || (connection.socket.writableNeedDrain && !isLockstep)) return
  player.send('chunk_batch_start', {})
  let batchSize = 0
  const hasRoom = () => isLockstep || (batchSize < CHUNKS_PER_BATCH && performance.now() < deadline)
  do {
    const key = /** @type {number} */ (view.missing.pop())
    connection.write(game.terrain.frameOf(key))
    view.chunks.add(key)
    const { chunkX, chunkZ } = chunkOfKey(key)
    game.emit('chunkSent', chunkX, chunkZ)
    batchSize++
  } while (view.missing.length > 0 && hasRoom())
  player.send('chunk_batch_finished', { batchSize })
  game.viewChanged()
}

/** @param {Game} game */
function install(game) {
  game.everyClientUpdate(() => {
    const deadline = performance.now() + BUDGET_MS
    // Whoever has the least ground to stand on goes first.
    const players = [...game.players].sort((a, b) => a.view.chunks.size - b.view.chunks.size)
    for (const player of players) {
      const moved = player.view.centre !== chunkKeyAt(player.position)
      if (moved || performance.now() < deadline) sendChunks(game, player, deadline)
    }
  })
  game.everyTick(() => {
    if (game.ticks % EVICT_EVERY_TICKS > 0) return
    game.terrain.evict((key) => {
      const { chunkX, chunkZ } = chunkOfKey(key)
      return game.isLoaded({ x: chunkX * 16, z: chunkZ * 16 })
    })
  })
}

module.exports = { install, sendChunks }
