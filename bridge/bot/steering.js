// Which keys to hold during one step of a route.
const { BODY_HEIGHT, SIDES, STEP, isClimbable } = require('./clearance')
const { sneak } = require('./place')

/**
 * @typedef {import('./session').Bot} Bot
 * @typedef {import('./terrain').Terrain} Terrain
 * @typedef {import('./nodes').Node} Node
 */

const ARRIVED = 0.12
/** How far a body slides on in the air or in water, in ticks of its present speed. */
const LOOSE_SLIDE = 4
/** From the middle of the last cell before a gap. At 0.8 the feet have left it. */
const TAKE_OFF = 0.45

/** @param {Bot} bot @param {Terrain} terrain */
function slideOf({ entity: { position, onGround, isInWater } }, terrain) {
  if (!onGround || isInWater) return LOOSE_SLIDE
  return terrain.around([position.x, position.y - 1, position.z]).slide
}

/**
 * The middle of a cell, or a little aside when an open door or a ladder takes up one edge.
 * @param {Terrain} terrain
 * @param {Node} node
 * @param {Node} [leaving] the node before, while its edges still guide the body
 */
function aimWithin(terrain, node, leaving) {
  const [dx, dz] = [0, 2].map((axis) => {
    const free = freeSides(terrain, node, axis)
    const isAcross = leaving && (axis ? leaving.z === node.z : leaving.x === node.x)
    if (isAcross) for (const side of freeSides(terrain, leaving, axis)) free.add(side)
    return free.size === 1 ? 0.09 * [...free][0] : 0
  })
  return [node.x + 0.5 + dx, node.z + 0.5 + dz]
}

/** @param {Terrain} terrain @param {Node} node @param {number} axis */
function freeSides(terrain, { x, z, height, top }, axis) {
  /** @type {Set<number>} */
  const free = new Set()
  for (let y = Math.floor(height); y < top + BODY_HEIGHT; y++) {
    for (const box of terrain.at(x, y, z).shapes) {
      if (y + box[4] <= height || y + box[1] >= top + BODY_HEIGHT) continue
      if (box[axis + 3] <= 0.2) free.add(1)
      if (box[axis] >= 0.8) free.add(-1)
    }
  }
  return free
}

/**
 * Turns towards a spot and walks. It aims so that a slide of this many ticks would end there.
 * @param {Bot} bot
 * @param {number[]} spot x and z
 * @param {number} slide
 * @param {number} [within] how near is near enough
 */
function push(bot, [x, z], slide, within = bot.entity.onGround ? ARRIVED : 0.05) {
  const { position, velocity } = bot.entity
  const [dx, dz] = [x - position.x - velocity.x * slide, z - position.z - velocity.z * slide]
  const isShort = Math.hypot(dx, dz) > within
  if (isShort) bot.look(Math.atan2(-dx, -dz), 0, true)
  bot.setControlState('forward', isShort)
}

/**
 * @param {Bot} bot
 * @param {Terrain} terrain
 * @param {Node} step with its `parent`
 * @param {{brakes: boolean, mayRun: boolean, wasOnGround: boolean}} pace
 */
function steer(bot, terrain, step, { brakes, mayRun, wasOnGround }) {
  const { position, onGround, isInWater, isCollidedHorizontally } = bot.entity
  const from = step.parent ?? step
  const feet = position.floored()
  const isOnLadder = isClimbable(terrain, feet.x, feet.y, feet.z)
  const isInFirst = feet.x === from.x && feet.z === from.z
  const isUpright = step.x === from.x && step.z === from.z
  const aim = aimWithin(terrain, step, isInFirst && !isUpright ? from : undefined)
  const across = Math.hypot(aim[0] - position.x, aim[1] - position.z)
  // Once over the ledge, the body only has to get to where it rests.
  const needed = isUpright || across < 0.25 ? step.height : step.top
  const isLow = position.y < needed - 0.001
  const slide = slideOf(bot, terrain)
  const isStuckAbove = onGround && position.y > step.height + 0.1 && across < 0.3
  // Pushing against a wall climbs a ladder, so the body waits until it is level with the opening.
  const isOffLevel =
    position.y < from.height || (position.y > needed + 0.2 && step.top <= from.height + STEP)
  if (isOnLadder && !onGround && isInFirst && isOffLevel && !isUpright) {
    push(bot, aimWithin(terrain, from), slide)
  } else if (isStuckAbove) {
    // On a rim, such as a ladder's top. Short nudges, since braking would step back onto it.
    const isStill = Math.hypot(bot.entity.velocity.x, bot.entity.velocity.z) < 0.02
    push(bot, aim, 0, isStill ? 0 : Infinity)
  } else if (isOnLadder && isCollidedHorizontally && !isLow) {
    bot.setControlState('forward', false)
  } else {
    push(bot, aim, brakes ? slide : 0)
  }
  bot.setControlState('sprint', mayRun && !isInWater && !isOnLadder)
  let [jumps, sneaks] = [false, false]
  if (isInWater) {
    const drift = position.y + bot.entity.velocity.y * LOOSE_SLIDE
    const isWading = onGround && !isLow
    jumps =
      isLow || (!isWading && drift < needed + 0.02 && terrain.at(step.x, step.y - 1, step.z).empty)
    sneaks = !jumps && !onGround && drift > needed + (isCollidedHorizontally ? 0.1 : 0.7)
  } else if (isOnLadder || (isUpright && isLow)) {
    jumps =
      isLow && !(onGround && !isUpright && needed - position.y <= STEP && !isCollidedHorizontally)
    // At the foot of a ladder that ends in the air, sneaking holds on.
    const isLowest = terrain.at(feet.x, feet.y - 1, feet.z).empty && position.y - feet.y < 0.2
    sneaks = isOnLadder && isLowest && !jumps && !onGround && !isUpright && feet.y === step.y
  } else if (step.leaps) {
    const [dx, dz] = [Math.sign(step.x - from.x), Math.sign(step.z - from.z)]
    const along = (position.x - from.x - 0.5) * dx + (position.z - from.z - 0.5) * dz
    jumps = onGround && along > TAKE_OFF && along < 1
  } else if (onGround && isLow) {
    const isHigh = step.top - position.y > STEP
    // In the air a wall stops the body, where on the ground it would have stepped up.
    jumps =
      (isCollidedHorizontally && wasOnGround) ||
      (isHigh && step.plain && across < 1.3 && isAligned(bot, step))
  }
  bot.setControlState('jump', jumps)
  if (sneaks !== bot.getControlState('sneak')) sneak(bot, sneaks)
}

/** A jump from beside the line could land on a neighbour. @param {Bot} bot @param {Node} step */
function isAligned({ entity: { position } }, { x, z }) {
  return SIDES.some(
    ([dx, dz]) => Math.abs((position.x - x - 0.5) * dz + (position.z - z - 0.5) * dx) < 0.35,
  )
}

module.exports = { ARRIVED, aimWithin, push, slideOf, steer }
