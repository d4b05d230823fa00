const { Mob } = require('../entities/mob')
const { chunkKey } = require('../geometry')

/** A chunk gets its herd once, when it is first seen. @param {Game} game */
function install(game) {
  game.on('chunkSent', (chunkX, chunkZ) => {
    const key = chunkKey(chunkX, chunkZ)
    if (game.populatedChunks.has(key)) return
    for (const { type, position, traits } of game.generator.animals?.(chunkX, chunkZ) ?? []) {
      game.populatedChunks.add(key)
      if (game.block(position).shapes.length > 0) continue
      const animal = game.add(new Mob(game, type, position))
      animal.traits = { ...traits }
      animal.showState()
    }
  })
}

module.exports = { install }
