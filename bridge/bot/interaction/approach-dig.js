// Walks up to a block while it is being dug, so that its drop falls within the bot's reach.
const { lookAt } = require('./hand')
const { canBeAt, restingHeight } = require('../navigation/clearance')

/** From the middle of the block. A drop is picked up from 1.4 blocks away. */
const NEAR_ENOUGH = 1
/** More than a walking body slides on. */
const LOOK_AHEAD = 0.7
const SIDES = [-0.35, 0.35]

/**
 * It keeps to level, dry ground, so that what the safety checks found still holds.
 * @param {Session} session
 * @param {Triple} cell
 * @param {Triple} aim
 * @returns {() => void} stops the walk
 */
function walkUpTo({ bot, chunks }, cell, aim) {
  function steer() {
    const { position, onGround } = bot.entity
    const level = Math.floor(position.y)
    const [dx, dz] = [aim[0] - position.x, aim[2] - position.z]
    const scale = LOOK_AHEAD / Math.hypot(dx, dz)
    const terrain = chunks.terrain()
    const isSafe = (/** @type {number} */ x, /** @type {number} */ z) => {
      const feet = terrain.at(x, level, z)
      const isWall = feet.full || terrain.at(x, level + 1, z).full
      const isFloor =
        canBeAt(terrain, [x, level, z]) && restingHeight(terrain, x, level, z) === level
      return isWall || (isFloor && !feet.water && !feet.climbable)
    }
    const gap = Math.max(Math.abs(cell[0] + 0.5 - position.x), Math.abs(cell[2] + 0.5 - position.z))
    const [aheadX, aheadZ] = [position.x + dx * scale, position.z + dz * scale]
    const mayWalk =
      onGround &&
      position.y === level &&
      cell[1] >= level &&
      gap > NEAR_ENOUGH &&
      SIDES.every((x) => SIDES.every((z) => isSafe(Math.floor(aheadX + x), Math.floor(aheadZ + z))))
    lookAt(bot, aim)
    bot.setControlState('forward', mayWalk)
  }
  bot.on('physicsTick', steer)
  steer()
  return () => {
    bot.off('physicsTick', steer)
    bot.setControlState('forward', false)
  }
}

module.exports = { walkUpTo }
