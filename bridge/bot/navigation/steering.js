// Which keys to hold during one step of a route.
const { BODY_HEIGHT, STEP, isClimbable, isFree } = require('./clearance')
const { sneak } = require('../interaction/place')

const ARRIVED = 0.12
/** Further from the middle than this, the body reaches into the next cell. */
const BESIDE_THE_LANE = 0.2
/** How far a body slides on in the air or in water, in ticks of its present speed. */
const LOOSE_SLIDE = 4
/** From the middle of the last cell before a gap. At 0.8 the feet have left it. */
const TAKE_OFF = 0.45
/** From the middle of the cell beyond a gap. Nearer than this, the feet are over it. */
const LANDING = 0.7

/** @param {Bot} bot @param {Terrain} terrain */
function slideOf({ entity: { position, onGround, isInWater } }, terrain) {
  if (!onGround || isInWater) return LOOSE_SLIDE
  return terrain.around([position.x, position.y - 1, position.z]).slide
}

/**
 * The middle of a cell, or a little aside when an open door or a ladder takes up one edge.
 * @param {Terrain} terrain
 * @param {RouteNode} node
 * @param {RouteNode} [leaving] the node before, while its edges still guide the body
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

/** @param {Terrain} terrain @param {RouteNode} node @param {number} axis */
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
 * @param {RouteNode} step with its `parent`
 * @param {{brakes: boolean, mayRun: boolean, wasOnGround: boolean}} pace
 */
function steer(bot, terrain, step, { brakes, mayRun, wasOnGround }) {
  const { position, velocity, onGround, isInWater, isCollidedHorizontally } = bot.entity
  const from = step.parent ?? step
  const feet = position.floored()
  const isOnLadder = !isInWater && isClimbable(terrain, feet.x, feet.y, feet.z)
  const isUpright = step.x === from.x && step.z === from.z
  const isLeaving = !isUpright && feet.x === from.x && feet.z === from.z
  const aim = aimWithin(terrain, step, isLeaving ? from : undefined)
  const across = Math.hypot(aim[0] - position.x, aim[1] - position.z)
  // Once over the ledge, the body only has to get to where it rests.
  const needed = isUpright || across < 0.25 ? step.height : step.top
  const isLow = position.y < needed - 0.001
  const keys = { jump: false, sneak: false }
  if (onGround && position.y > step.height + 0.1 && across < 0.3) {
    // On a rim, such as a ladder's top. Short nudges, since braking would step back onto it.
    push(bot, aim, 0, Math.hypot(velocity.x, velocity.z) < 0.02 ? 0 : Infinity)
  } else if (isInWater && isLeaving && !isAligned(bot, step, BESIDE_THE_LANE)) {
    // A current is nearly as strong as a swimmer, and would hold the body against a corner.
    push(bot, [step.x === from.x ? aim[0] : position.x, step.z === from.z ? aim[1] : position.z], 0)
  } else {
    const isShortOfLanding = step.leaps && across > LANDING
    push(bot, aim, brakes && !isShortOfLanding ? slideOf(bot, terrain) : 0)
  }
  if (isInWater) {
    const drift = position.y + velocity.y * LOOSE_SLIDE
    const isDeep = terrain.at(step.x, step.y - 1, step.z).empty
    keys.jump = isLow || (!onGround && isDeep && drift < needed + 0.02)
    keys.sneak = !keys.jump && !onGround && drift > needed + (isCollidedHorizontally ? 0.1 : 0.7)
  } else if (isOnLadder && isLeaving && !onGround) {
    Object.assign(keys, leaveLadder(bot, terrain, step, from))
  } else if (isOnLadder || isUpright) {
    const isStep = onGround && !isUpright && needed - position.y <= STEP && !isCollidedHorizontally
    keys.jump = isLow && !isStep
    // Pushing against a wall would climb on.
    if (isOnLadder && isCollidedHorizontally && !isLow) bot.setControlState('forward', false)
  } else if (step.leaps) {
    const [dx, dz] = [Math.sign(step.x - from.x), Math.sign(step.z - from.z)]
    const along = (position.x - from.x - 0.5) * dx + (position.z - from.z - 0.5) * dz
    keys.jump = onGround && along > TAKE_OFF && along < 1
  } else if (onGround && isLow) {
    const isAtLedge = step.top - position.y > STEP && step.plain && across < 1.3
    // In the air a wall stops the body, where on the ground it would have stepped up.
    keys.jump = (isCollidedHorizontally && wasOnGround) || (isAtLedge && isAligned(bot, step, 0.35))
  }
  // A gap of two takes a running jump.
  const isWide = step.leaps && Math.abs(step.x - from.x + step.z - from.z) > 2
  bot.setControlState('sprint', isWide ? across > 1.5 : mayRun && !isInWater && !isOnLadder)
  bot.setControlState('jump', keys.jump)
  if (keys.sneak !== bot.getControlState('sneak')) sneak(bot, keys.sneak)
}

/**
 * Climbs or slides until level with the way out, and holds on there by sneaking.
 * @param {Bot} bot @param {Terrain} terrain @param {RouteNode} step @param {RouteNode} from
 */
function leaveLadder(bot, terrain, step, from) {
  const { y } = bot.entity.position
  const isLow = y < step.top - 0.001
  const isUnderLintel = !isFree(terrain, step.x, step.z, step.top, y + BODY_HEIGHT)
  if (y < from.height - 0.2 || (!isLow && isUnderLintel)) {
    push(bot, aimWithin(terrain, from), LOOSE_SLIDE)
    return { jump: isLow }
  }
  const isTight = !isFree(terrain, step.x, step.z, step.top, step.top + BODY_HEIGHT + 0.6)
  const endsHere = terrain.at(from.x, from.y - 1, from.z).empty
  return { jump: isLow, sneak: !isLow && (isTight || endsHere) && y < step.top + 0.3 }
}

/**
 * Whether the body is near the line of a straight step.
 * @param {Bot} bot @param {RouteNode} step @param {number} within
 */
function isAligned({ entity: { position } }, { x, z, parent }, within) {
  if (parent?.x === x) return Math.abs(position.x - x - 0.5) < within
  return parent?.z !== z || Math.abs(position.z - z - 0.5) < within
}

module.exports = { ARRIVED, aimWithin, push, slideOf, steer }
