const { Living } = require('../entities/living')
const { Mob } = require('../entities/mob')
const { isIdleMob } = require('./idle-mobs')

const PARK_EVERY_TICKS = 100

/** @param {Game} game */
function install(game) {
  game.everyTick(() => {
    // A monster that spawned by itself must stay in view of the rule that removes it.
    if (game.isRunning && game.gameTime % PARK_EVERY_TICKS === 0)
      game.parking.park((entity) => !(entity instanceof Mob && entity.traits.natural))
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
