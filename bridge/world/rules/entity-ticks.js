const { Living } = require('../entities/living')
const { isIdleMob } = require('./idle-mobs')

/** @param {Game} game */
function install(game) {
  game.everyTick(() => {
    game.active = [...game.entities.values()].filter(
      (entity) =>
        entity.type === 'player' ||
        (game.isRunning && !isIdleMob(entity) && game.isLoaded(entity.position)),
    )
    for (const entity of game.active) {
      if (!entity.removed) entity.tick()
      if (!(entity instanceof Living)) continue
      if (entity.recovery.ticks > 0) entity.recovery.ticks--
      entity.showState()
    }
  })
}

module.exports = { install }
