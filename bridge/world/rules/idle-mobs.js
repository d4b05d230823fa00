const { FULL_AIR } = require('../entities/living')
const { Mob } = require('../entities/mob')

const WAKING_DISTANCE = 32
const IDLE_STEP_TICKS = 20

/**
 * A mob that is unhurt and far from everyone runs one tick in twenty, as on Paper. Scattered players
 * keep hundreds of them loaded, which would otherwise be most of the world's work.
 * @param {Entity} entity
 */
function isIdleMob(entity) {
  const { game, id, position } = entity
  if (!(entity instanceof Mob) || entity.species.speed === 0 || entity.target) return false
  if ((game.gameTime + id) % IDLE_STEP_TICKS === 0) return false
  const troubled = entity.recovery.ticks > 0 || entity.fireTicks > 0 || entity.air < FULL_AIR
  if (troubled || !entity.alive || !entity.onGround || entity.effects.size > 0) return false
  for (const player of entity.watchers) {
    if (player.position.distanceSquared(position) < WAKING_DISTANCE ** 2) return false
  }
  return true
}

module.exports = { isIdleMob }
