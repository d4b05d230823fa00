const { MIN_Y, chunkOfKey } = require('../geometry')

/** Tells one player what a block really is. @param {Player} player @param {Vec3} location */
function correctBlock(player, location) {
  player.send('block_change', { location, type: player.game.block(location).state })
}

/** Sends the changes since the last time, one packet for each section. @param {Game} game */
function sendBlockChanges(game) {
  const { terrain } = game
  for (const [key, changes] of terrain.unsent) {
    const audience = [...game.players].filter(({ view }) => view.chunks.has(key))
    if (audience.length === 0) continue
    const { chunkX, chunkZ } = chunkOfKey(key)
    for (const [height, packed] of Map.groupBy(changes, (change) => change >> 12)) {
      const chunkY = height + MIN_Y / 16
      const blocks = packed.map((change) => {
        const x = chunkX * 16 + (change & 15)
        const y = chunkY * 16 + ((change >> 8) & 15)
        const z = chunkZ * 16 + ((change >> 4) & 15)
        return { location: { x, y, z }, type: terrain.get(x, y, z) }
      })
      if (blocks.length === 1) {
        game.broadcast('block_change', blocks[0], audience)
        continue
      }
      const records = blocks.map(
        ({ location: { x, y, z }, type }) =>
          (type << 12) | ((x & 15) << 8) | ((z & 15) << 4) | (y & 15),
      )
      const chunkCoordinates = { x: chunkX, y: chunkY, z: chunkZ }
      game.broadcast('multi_block_change', { chunkCoordinates, records }, audience)
    }
  }
  terrain.unsent.clear()
}

/** @param {Game} game */
function install(game) {
  // An acknowledgement says only that the action was seen, and follows whatever it changed.
  /** @type {Map<Player, number>} */
  const unacknowledged = new Map()
  for (const name of ['block_dig', 'block_place', 'use_item']) {
    game.onAction(name, (player, { sequence, status = 0 }) => {
      if (status > 2) return
      unacknowledged.set(player, Math.max(sequence, unacknowledged.get(player) ?? 0))
    })
  }
  game.everyClientUpdate(() => {
    sendBlockChanges(game)
    for (const [player, sequenceId] of unacknowledged) {
      player.send('acknowledge_player_digging', { sequenceId })
    }
    unacknowledged.clear()
  })
}

module.exports = { install, correctBlock, sendBlockChanges }
