// Walks a planned route, tick by tick, and says so when it does not get on.
const { Doors } = require('./doors')
const { Moves } = require('./moves')
const { REACH, aimAt, centreOf, distance, eyeOf } = require('./sight')
const { eachTick } = require('./waiting')

/**
 * @typedef {import('./session').Session} Session
 * @typedef {import('./session').Bot} Bot
 * @typedef {import('./session').Triple} Triple
 * @typedef {{drop?: number, block?: Triple}} Purpose what the walk is to pick up, or to reach
 * @typedef {{outcome: 'arrived' | 'stalled' | 'changed' | 'paused', reached: number}} Walked
 */

const STALL_TICKS = 50
const PASSING = 0.45
const ARRIVED = 0.12
const STRAYED = 3
/** How far a body slides on, in ticks of its present speed: on the ground, and in air or water. */
const SLIDE = { ground: 2.2, loose: 4 }
/** Running makes hungry, so it stops well before the game would stop it. */
const FOOD_TO_RUN = 12

/**
 * @param {Session} session
 * @param {{cells: Triple[], ticks?: number | null, hurry?: boolean, until?: Purpose}} request
 *   `ticks` is the longest to walk for; `hurry` runs even when hungry
 * @param {AbortSignal} signal
 * @returns {Promise<Walked>}
 */
async function follow(session, { cells, ticks, hurry, until }, signal) {
  const { bot, land } = session
  const doors = new Doors(session)
  let [reached, stalledFor, walkedFor] = [0, 0, 0]
  /** @returns {Walked['outcome'] | undefined} */
  function steer() {
    const moves = new Moves(land.terrain(), {})
    const { position } = bot.entity
    const cell = cells[reached]
    if (!moves.canBeAt(cell)) return 'changed'
    const height = moves.restingHeight(...cell) ?? cell[1]
    const [x, z] = aimWithin(moves, cell)
    const across = Math.hypot(x - position.x, z - position.z)
    const isLast = reached === cells.length - 1
    const isAfloat = moves.terrain.at(...cell).water
    const isLevel = Math.abs(position.y - height - (isAfloat ? 0.4 : 0.1)) < (isAfloat ? 0.8 : 0.5)
    if (isLevel && (isLast ? hasStopped(bot, across, isAfloat) : across < PASSING)) {
      doors.closeBehind(moves.terrain, cells.slice(reached, reached + 2))
      stalledFor = 0
      return ++reached === cells.length ? 'arrived' : steer()
    }
    const isRestLevel = () => cells.slice(reached).every((next) => next[1] === position.y)
    if (
      until &&
      !doors.areOpen &&
      bot.entity.onGround &&
      isRestLevel() &&
      isServed(bot, moves, until)
    ) {
      return 'arrived'
    }
    if (across > STRAYED) return 'changed'
    if (++stalledFor > STALL_TICKS * (bot.entity.isInWater ? 3 : 1)) return 'stalled'
    if (ticks && ++walkedFor > ticks && (bot.entity.onGround || isAfloat)) return 'paused'
    if (doors.openAhead(moves.terrain, cell)) return void bot.clearControlStates()

    const ahead = cells.slice(reached, reached + 3)
    const isStraight = ahead.length === 3 && ahead.every((next) => next[1] === cell[1])
    const mayRun = bot.food > (hurry ? 6 : FOOD_TO_RUN) && !bot.entity.isInWater
    const mustBrake = isLast || height < position.y - 0.5 || !isOnSameLine(position, cell, ahead[1])
    push(bot, [x, z], mustBrake)
    bot.setControlState('sprint', mayRun && isStraight && isLevel)
    const isStepUp = height - position.y > 0.6 && across < 1.3
    const isClimbing = moves.terrain.at(...cell).climbable && height > position.y
    const isSinking = bot.entity.isInWater && position.y < height + (isAfloat ? 0.6 : 0)
    bot.setControlState('jump', isStepUp || isClimbing || isSinking)
    return undefined
  }
  const outcome = cells.length ? await eachTick(bot, signal, steer) : 'arrived'
  return { outcome: outcome ?? 'stalled', reached }
}

/**
 * Ending the walk then saves braking to the middle of its last cell.
 * @param {Bot} bot
 * @param {Moves} moves
 * @param {Purpose} purpose
 */
function isServed(bot, { terrain }, { drop, block }) {
  if (!block) return !bot.entities[Number(drop)]
  const eye = eyeOf(bot)
  // A block that is near or low would be passed, or stood on, as the body slides on.
  const isAhead = block[1] >= bot.entity.position.y && distance(eye, centreOf(block)) > 3
  return isAhead && Boolean(aimAt(terrain, eye, block, REACH - 0.1))
}

/**
 * @param {Bot} bot
 * @param {number} across
 * @param {boolean} isAfloat
 */
function hasStopped({ entity }, across, isAfloat) {
  if (isAfloat) return across < PASSING
  const speed = Math.hypot(entity.velocity.x, entity.velocity.z)
  return across + speed * SLIDE.ground < ARRIVED + 0.03 && entity.velocity.y <= 0
}

/**
 * Whether the walk goes on through `cell` without a sharp turn.
 * @param {import('vec3').Vec3} position
 * @param {Triple} cell
 * @param {Triple | undefined} next
 */
function isOnSameLine(position, cell, next) {
  if (!next) return false
  const [toX, toZ] = [cell[0] + 0.5 - position.x, cell[2] + 0.5 - position.z]
  const [onX, onZ] = [next[0] - cell[0], next[2] - cell[2]]
  return toX * onX + toZ * onZ > 0.5 * Math.hypot(toX, toZ) * Math.hypot(onX, onZ)
}

/**
 * The middle of a cell, or a little aside when an open door or a ladder takes up one edge.
 * @param {Moves} moves
 * @param {Triple} cell
 */
function aimWithin({ terrain }, [x, y, z]) {
  const [box] = terrain.at(x, y, z).shapes
  const aside = (/** @type {number} */ axis) =>
    box && box[axis + 3] - box[axis] < 0.2 ? (box[axis] < 0.5 ? 0.09 : -0.09) : 0
  return [x + 0.5 + aside(0), z + 0.5 + aside(2)]
}

/**
 * Turns towards a spot and walks. With `braking`, it aims so that the slide ends there.
 * @param {Bot} bot
 * @param {number[]} spot x and z
 * @param {boolean} braking
 */
function push(bot, [x, z], braking) {
  const { position, velocity, onGround } = bot.entity
  const slide = braking ? (onGround ? SLIDE.ground : SLIDE.loose) : 0
  const [dx, dz] = [x - position.x - velocity.x * slide, z - position.z - velocity.z * slide]
  const isShort = Math.hypot(dx, dz) > (onGround ? ARRIVED : 0.05)
  if (isShort) bot.look(Math.atan2(-dx, -dz), 0, true)
  bot.setControlState('forward', isShort)
}

/**
 * Makes straight for a point, jumping. For where no route can be planned, such as in lava.
 * @param {Session} session
 * @param {{point: Triple, ticks: number}} request
 * @param {AbortSignal} signal
 */
async function scramble({ bot }, { point: [x, y, z], ticks }, signal) {
  let left = ticks
  await eachTick(bot, signal, () => {
    const { position, onGround, isInLava, isInWater } = bot.entity
    const isThere = onGround && !isInLava && Math.hypot(x - position.x, z - position.z) < 0.3
    push(bot, [x, z], !isInLava)
    bot.setControlState('jump', isInLava || isInWater || position.y < y - 0.5)
    return isThere || --left <= 0 || undefined
  })
}

module.exports = { follow, scramble }
