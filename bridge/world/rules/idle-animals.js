const { ANIMALS } = require('../data/mobs')
const { FULL_AIR, Living } = require('../entities/living')

const WAKING_DISTANCE = 32
const IDLE_STEP_TICKS = 20

/**
 * An animal that is unhurt and far from everyone runs one tick in twenty. Scattered players
 * keep hundreds of them loaded, which would otherwise be most of the world's work.
 * @param {Entity} entity
 */
function isIdleAnimal(entity) {
  const { game, id, position, type } = entity
  if (!(entity instanceof Living) || !ANIMALS.includes(type)) return false
  if ((game.gameTime + id) % IDLE_STEP_TICKS === 0) return false
  const troubled = entity.recovery.ticks > 0 || entity.fireTicks > 0 || entity.air < FULL_AIR
  if (troubled || !entity.alive || !entity.onGround || entity.effects.size > 0) return false
  for (const player of entity.watchers) {
    if (player.position.distanceSquared(position) < WAKING_DISTANCE ** 2) return false
  }
  return true
}

module.exports = { isIdleAnimal }
