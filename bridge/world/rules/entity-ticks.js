const { Living } = require('../entities/living')
const { isIdleAnimal } = require('./idle-animals')

/**
 * Runs a step for each living player, and each living mob that is loaded and not frozen.
 * @param {Game} game @param {(being: Living) => void} step
 */
function everyLivingTick(game, step) {
  game.everyTick(() => {
    for (const being of game.active)
      if (being instanceof Living && being.alive && !being.removed) step(being)
  })
}

/** @param {Game} game */
function install(game) {
  game.everyTick(() => {
    game.active = [...game.entities.values()].filter(
      (entity) =>
        entity.type === 'player' ||
        (!game.frozen && !isIdleAnimal(entity) && game.isLoaded(entity.position)),
    )
    for (const entity of game.active) {
      if (!entity.removed) entity.tick()
      if (!(entity instanceof Living)) continue
      if (entity.recovery.ticks > 0) entity.recovery.ticks--
      entity.showState()
    }
  })
}

module.exports = { install, everyLivingTick }
