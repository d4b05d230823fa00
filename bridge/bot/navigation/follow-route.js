// Walks a planned route, tick by tick, and says so when it does not get on.
// Each step is worked out again from the world as it is now, by the rules that planned it.
const { canBeAt, restingHeight } = require('./clearance')
const { Doors } = require('./doors')
const { AIR, Moves } = require('./moves')
const { nodeAt } = require('./nodes')
const { sneak } = require('../interaction/place')
const { REACH, aimAt, centreOf, distance, eyeOf } = require('../sensing/sight')
const { startOf } = require('./start-node')
const { ARRIVED, aimWithin, push, slideOf, steer } = require('./steering')
const { eachTick } = require('../waiting')

const STALL_TICKS = 50
/** How near to the middle of a cell the walk passes: in the open, and before a step that needs aim. */
const PASSING = { plain: 0.45, careful: 0.17 }
const STRAYED = 4
/** Running makes hungry, so it stops well before the game would stop it. */
const FOOD_TO_RUN = 12
const FULL_OXYGEN = 20

class Walk {
  reached = 0
  #stalledFor = 0
  #walkedFor = 0
  #wasOnGround = false
  /** The last place that was reached. @type {RouteNode} */
  #from

  /** @param {Session} session @param {Wire.FollowRequest} request */
  constructor(session, request) {
    this.session = session
    this.request = request
    this.doors = new Doors(session)
    this.moves = this.#freshMoves()
    this.#from = startOf(session.bot, this.moves)
  }

  /** The search has judged the air already. */
  #freshMoves() {
    const moves = new Moves(this.session.chunks.terrain(), { max_drop: this.request.max_drop })
    return Object.assign(moves, { isDrowning: true })
  }

  /** @returns {Wire.WalkReport['outcome'] | undefined} */
  tick() {
    const { bot } = this.session
    const { cells, ticks, hurry, until } = this.request
    this.moves = this.#freshMoves()
    const { terrain } = this.moves
    const { position, onGround, isInWater } = bot.entity
    const step = this.#stepTo(this.#from, cells[this.reached])
    if (!step) return 'changed'
    const isLast = this.reached === cells.length - 1
    const next = isLast ? undefined : this.#stepTo(step, cells[this.reached + 1])
    const [x, z] = aimWithin(terrain, step)
    const across = Math.hypot(x - position.x, z - position.z)
    const isCareful = !next || !step.plain || !next.plain || next.changes.length > 0 || next.leaps
    if (!step.changes.length && this.#hasReached(step, next, across, isCareful)) {
      this.doors.closeBehind(terrain, cells.slice(this.reached, this.reached + 2))
      this.#stalledFor = 0
      this.#from = nodeAt(step.x, step.y, step.z, step.height)
      return ++this.reached === cells.length ? 'arrived' : this.tick()
    }
    const isRestLevel = () => cells.slice(this.reached).every((cell) => cell[1] === position.y)
    const mayEndEarly = until && !this.doors.areOpen && onGround && isRestLevel()
    if (mayEndEarly && isServed(bot, terrain, until)) return 'arrived'
    const hasFallen =
      onGround && !isInWater && position.y < Math.min(step.height, this.#from.height) - 1.3
    if (across > STRAYED || hasFallen) return 'changed'
    if (++this.#stalledFor > STALL_TICKS * (isInWater || step.inHarm ? 3 : 1)) return 'stalled'
    if (ticks && ++this.#walkedFor > ticks && (onGround || isInWater)) return 'paused'
    this.#holdBreath()
    const wasOnGround = this.#wasOnGround
    this.#wasOnGround = onGround
    if (step.changes.length) {
      this.doors.set(terrain, step.changes)
      steer(bot, terrain, this.#from, { brakes: true, mayRun: false, wasOnGround })
      return undefined
    }
    const isSlippery = slideOf(bot, terrain) > 5
    const isDrop = step.height < position.y - 0.5
    const brakes =
      isCareful || isSlippery || step.leaps || isDrop || !isOnSameLine(position, step, next)
    const isLevel = Math.abs(step.height - position.y) < 0.3 && onGround
    const isOpenAhead = !brakes && Math.abs(Number(next?.height) - step.height) < 0.3
    const mayRun = bot.food > (hurry ? 6 : FOOD_TO_RUN) && isLevel && isOpenAhead
    steer(bot, terrain, step, { brakes, mayRun, wasOnGround })
    return undefined
  }

  /**
   * @param {RouteNode} from @param {Triple} cell
   * @returns {RouteNode | undefined}
   */
  #stepTo(from, [x, y, z]) {
    const steps = this.moves
      .getNeighbors(from)
      .filter((to) => to.x === x && to.y === y && to.z === z)
    if (steps.length) return steps.sort((a, b) => a.cost - b.cost)[0]
    // The first cell may be the one that the bot is in, or one that it has drifted from.
    const height = restingHeight(this.moves.terrain, x, y, z)
    const isHere = from.x === x && from.y === y && from.z === z
    if (from !== this.#from || this.reached || height === undefined) return undefined
    if (!isHere && !canBeAt(this.moves.terrain, [x, y, z])) return undefined
    return { ...nodeAt(x, y, z, height), parent: from, plain: false }
  }

  /** @param {RouteNode} step @param {RouteNode | undefined} next @param {number} across @param {boolean} isCareful */
  #hasReached(step, next, across, isCareful) {
    const { bot, vitals } = this.session
    const { terrain } = this.moves
    const { position, velocity, onGround } = bot.entity
    const above = position.y - step.height
    const feet = terrain.at(step.x, step.y, step.z)
    if (feet.water) {
      const isDiving = next && this.#isUnderWater(next) && !this.#isUnderWater(step)
      if (isDiving && vitals.oxygen < FULL_OXYGEN) return false
      return above > -0.3 && above < 0.8 && across < (next && isCareful ? PASSING.careful : 0.35)
    }
    const isHanging = step.height === step.y && terrain.at(step.x, step.y - 1, step.z).floor !== 1
    if (isHanging && (feet.climbable || feet.door)) {
      // On the edge of the ladder below, the feet are level with the cell and get no higher.
      return above > (next || onGround ? -0.3 : 0) && above < 0.6 && across < 0.25
    }
    if (!isCareful) {
      const hasFooting = onGround || !step.jumps || next?.top === step.height
      return above > -0.4 && above < 0.6 && across < PASSING.plain && hasFooting
    }
    const slide = Math.hypot(velocity.x, velocity.z) * slideOf(bot, terrain)
    const isSettled = next
      ? across < PASSING.careful && slide < 0.3
      : across + slide < ARRIVED + 0.03
    return onGround && Math.abs(above) < 0.6 && isSettled
  }

  /** @param {{x: number, y: number, z: number}} place */
  #isUnderWater({ x, y, z }) {
    return this.moves.terrain.at(x, y + 1, z).water
  }

  /** The reflex would turn the bot back halfway through a dive that it can finish. */
  #holdBreath() {
    const { bot, vitals, danger } = this.session
    if (!bot.entity.isInWater) return
    const rest = this.request.cells.slice(this.reached)
    const steps = rest.findIndex(([x, y, z]) => !this.#isUnderWater({ x, y, z }))
    const air = (vitals.oxygen / FULL_OXYGEN) * AIR.full
    if (steps >= 0 && steps * AIR.perBlock < air) danger.ignore('air', 200)
  }
}

/** @type {AsyncHandler<'follow'>} */
async function follow(session, request, signal) {
  if (!request.cells.length) return { outcome: 'arrived', reached: 0 }
  const walk = new Walk(session, request)
  try {
    const outcome = await eachTick(session.bot, signal, () => {
      const ended = walk.tick()
      if (ended && session.bot.getControlState('sneak')) sneak(session.bot, false)
      return ended
    })
    return { outcome: outcome ?? 'stalled', reached: walk.reached }
  } catch (error) {
    if (session.joined) sneak(session.bot, false)
    throw error
  }
}

/**
 * Ending the walk then saves braking to the middle of its last cell.
 * @param {Bot} bot
 * @param {Terrain} terrain
 * @param {Wire.WalkPurpose} purpose
 */
function isServed(bot, terrain, { drop, block }) {
  if (!block) return !bot.entities[Number(drop)]
  const eye = eyeOf(bot)
  // A block that is near or low would be passed, or stood on, as the body slides on.
  const isAhead = block[1] >= bot.entity.position.y && distance(eye, centreOf(block)) > 3
  return isAhead && Boolean(aimAt(terrain, eye, block, REACH - 0.1))
}

/**
 * Whether the walk goes on through `step` without a sharp turn.
 * @param {Vec3} position @param {RouteNode} step @param {RouteNode | undefined} next
 */
function isOnSameLine(position, step, next) {
  if (!next) return false
  const [toX, toZ] = [step.x + 0.5 - position.x, step.z + 0.5 - position.z]
  const [onX, onZ] = [next.x - step.x, next.z - step.z]
  return toX * onX + toZ * onZ > 0.5 * Math.hypot(toX, toZ) * Math.hypot(onX, onZ)
}

/**
 * Makes straight for a point, jumping. For where no route can be planned, such as in lava.
 * @type {AsyncHandler<'walkStraight'>}
 */
async function walkStraight({ bot, chunks }, { point: [x, y, z], ticks }, signal) {
  let left = ticks
  await eachTick(bot, signal, () => {
    const { position, onGround, isInLava, isInWater } = bot.entity
    const isThere = onGround && !isInLava && Math.hypot(x - position.x, z - position.z) < 0.3
    push(bot, [x, z], isInLava ? 0 : slideOf(bot, chunks.terrain()))
    bot.setControlState('jump', isInLava || isInWater || position.y < y - 0.5)
    return isThere || --left <= 0 || undefined
  })
}

module.exports = { Walk, follow, walkStraight }
