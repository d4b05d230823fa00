// Runs straight at an animal. A route leads only to where it was, which never catches a fast one.
const { canBeAt, restingHeight } = require('../navigation/clearance')

/** More than a running body slides on. */
const LOOK_AHEAD = [0.6, 1.2]
const SIDES = [-0.35, 0.35]
/** Farmland and paths are a little lower than grass. */
const LEVEL = 0.2
const FOOD_TO_SPRINT = 7

/**
 * For one tick, with the bot facing the mob. It keeps to level, dry ground.
 * @param {Session} session @param {Vec3} target
 * @returns {boolean} false where the way is not open
 */
function runAfter({ bot, chunks }, target) {
  const { position, onGround } = bot.entity
  const terrain = chunks.terrain()
  const heading = target.minus(position)
  const across = Math.hypot(heading.x, heading.z)
  /** @param {number} x @param {number} z */
  const isOpen = (x, z) =>
    [Math.round(position.y), Math.round(position.y) - 1].some((y) => {
      const height = restingHeight(terrain, x, y, z)
      const isLevel = height !== undefined && Math.abs(height - position.y) < LEVEL
      return isLevel && canBeAt(terrain, [x, y, z]) && !terrain.at(x, y, z).water
    })
  const mayRun =
    onGround &&
    across > 1 &&
    LOOK_AHEAD.map((ahead) => position.plus(heading.scaled(ahead / across))).every(({ x, z }) =>
      SIDES.every((dx) => SIDES.every((dz) => isOpen(Math.floor(x + dx), Math.floor(z + dz)))),
    )
  bot.setControlState('forward', mayRun)
  bot.setControlState('sprint', mayRun && bot.food >= FOOD_TO_SPRINT)
  return mayRun
}

module.exports = { runAfter }
