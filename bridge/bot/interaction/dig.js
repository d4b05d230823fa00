// Digs one block. mineflayer's `dig` turns it to air on a timer, whatever the server did; here
// only the server's block update counts. While that is on its way, the next dig can be started.
// A start changes nothing, so the worker still judges that block before its dig is finished.
const { Vec3 } = require('vec3')
const { walkUpTo } = require('./approach-dig')
const { digTime } = require('./dig-time')
const { waitForLanding, lookAt } = require('./hand')
const { REACH, aimAt, eyeOf } = require('../sensing/sight')
const { usesLeft } = require('../sensing/state')
const { TICK_MS, watch, withGrace } = require('../waiting')
const { patterns } = require('../../game-facts.json')
const { clock } = require('../time/clock')

const [START, ABORT, FINISH] = [0, 1, 2]
const SWING_MS = 300
const ANSWER_MS = 5000
/** A refusal is the block's old state sent back, but a neighbour's change can send that too. */
const DOUBT_MS = 750
/** A server may not agree that a dig is instant, and then it waits for the finish. */
const INSTANT_MS = 3 * TICK_MS
/** A quicker dig might be instant to the server, and so is not started ahead. */
const SLOW_ENOUGH_MS = 3 * TICK_MS
/** How long a dig that was started ahead waits for the worker to ask for it. */
const UNCLAIMED_MS = 500
const FALLEN = new RegExp(patterns.falling)
const NEARLY_WORN_OUT = 3

/** The dig that was started ahead. @type {WeakMap<Session, DigAttempt>} */
const ahead = new WeakMap()

/** A dig that the server has been told of. */
class DigAttempt {
  startedAt = clock.now()
  /** Whether the server has sent the block again, unchanged. */
  sentBack = false
  /** @type {GameTimer | undefined} */
  expiry
  #onUpdate = (/** @type {any} */ _, /** @type {any} */ now) => {
    this.sentBack ||= now?.name === this.name
  }

  /**
   * @param {Bot} bot
   * @param {any} block
   * @param {import('../sensing/sight').Aim} aim
   */
  constructor(bot, { position, name }, aim) {
    this.bot = bot
    this.location = position
    this.name = name
    this.aim = aim
    this.tool = toolOf(bot)
    bot.on(`blockUpdate:${position}`, this.#onUpdate)
    lookAt(bot, aim.point)
    this.send(START)
    bot.swingArm()
  }

  /** @param {number} status */
  send(status) {
    const { location, aim } = this
    this.bot._client.write('block_dig', { status, location, face: aim.face, sequence: 0 })
  }

  /** @param {boolean} aborts */
  end(aborts) {
    this.expiry?.clear()
    this.bot.off(`blockUpdate:${this.location}`, this.#onUpdate)
    if (aborts) this.send(ABORT)
  }
}

/**
 * `close_in` walks up to the block meanwhile, where its drop will be. The first of `next` that is
 * in sight is started ahead.
 * @type {AsyncHandler<'dig'>}
 */
async function dig(session, { cell, name, close_in, next = [] }, signal) {
  const { bot, chunks, windows } = session
  await waitForLanding(bot, signal)
  const location = new Vec3(...cell)
  const block = bot.blockAt(location, false)
  if (block?.name !== name) return 'changed'
  const aim = aimAt(chunks.terrain(), eyeOf(bot), cell, REACH)
  if (!aim) return 'out_of_reach'
  let isChanged = false
  /** @type {(now: any) => boolean} */
  const isGone = (now) => {
    const isOther = Boolean(now) && now.name !== name
    // Dirt that turns to grass meanwhile has not been broken.
    const isCleared = isOther && (now.boundingBox === 'empty' || FALLEN.test(now.name))
    isChanged ||= isOther && !isCleared
    return isCleared
  }
  const graced = withGrace(signal, windows.roundTripMs)
  /** @type {(limits: Parameters<typeof watch>[2], endsAtRefusal?: boolean) => Promise<unknown>} */
  const breaking = (limits, endsAtRefusal) =>
    watch(bot, `blockUpdate:${location}`, limits, (_, now) => {
      if (isGone(now)) return true
      return endsAtRefusal || isChanged ? false : undefined
    })

  const ms = digTime(bot, block)
  const isWornOut = (usesLeft(bot.heldItem) ?? Infinity) <= NEARLY_WORN_OUT
  const attempt = takeOver(session, block) ?? new DigAttempt(bot, block, aim)
  const elapsed = () => clock.now() - attempt.startedAt
  const swinging = clock.every(SWING_MS, () => bot.swingArm())
  let stopWalking = close_in ? walkUpTo(session, cell, aim.point) : () => {}
  let broken = false
  try {
    if (!ms) windows.confirmSoon()
    const left = (ms || INSTANT_MS) - elapsed()
    if (left > 0 && (await breaking({ ms: left, signal: ms ? signal : graced, exact: true }))) {
      // Gone in under half the time, it was someone else who broke it.
      broken = elapsed() >= ms / 2
      return broken ? 'broken' : 'changed'
    }
    if (isChanged) return 'changed'
    attempt.send(FINISH)
    const following = !isWornOut && !attempt.sentBack && startAhead(session, cell, next)
    if (following) {
      stopWalking()
      if (close_in)
        stopWalking = walkUpTo(session, following.location.toArray(), following.aim.point)
    }
    // For the tool's wear.
    if (ms) windows.confirmSoon()
    // A server that counted the dig as slower than we did breaks the block when its own time is up.
    const patience = ANSWER_MS + Math.min(4 * ms, 20_000)
    broken = !attempt.sentBack && Boolean(await breaking({ ms: patience, signal: graced }, true))
    if (!broken && !isChanged && attempt.sentBack)
      broken = Boolean(await breaking({ ms: DOUBT_MS + windows.roundTripMs, signal: graced }))
    // A server that lags has not refused, and the next dig must know if the tool is still there.
    if (!broken || isWornOut) await windows.synchronise(graced)
    broken ||= isGone(bot.blockAt(location, false))
    if (following)
      following.expiry = clock.after(clock.patience(UNCLAIMED_MS), () => abandonDig(session))
    if (broken || isChanged) return broken ? 'broken' : 'changed'
    // A current, a blow or a fall may have carried the bot off meanwhile.
    return aimAt(chunks.terrain(), eyeOf(bot), cell, REACH) ? 'refused' : 'out_of_reach'
  } finally {
    swinging.clear()
    stopWalking()
    attempt.end(!broken)
    if (!broken) abandonDig(session)
  }
}

/**
 * @param {Session} session
 * @param {Triple} finished the cell that is about to be free
 * @param {Triple[]} cells
 */
function startAhead(session, finished, cells) {
  const { bot, chunks } = session
  const now = chunks.terrain()
  /** @type {View} */
  const soon = {
    at: (...cell) =>
      cell.every((part, axis) => part === finished[axis]) ? chunks.kind(0) : now.at(...cell),
  }
  for (const cell of cells) {
    if (!soon.at(...cell).shapes.length) continue
    const aim = aimAt(soon, eyeOf(bot), cell, REACH)
    const block = aim && bot.blockAt(new Vec3(...cell), false)
    if (!aim || !block || digTime(bot, block, { atBest: true }) < SLOW_ENOUGH_MS) continue
    const attempt = new DigAttempt(bot, block, aim)
    ahead.set(session, attempt)
    return attempt
  }
  return undefined
}

/**
 * The dig that was started ahead, if it is the one that is asked for.
 * @param {Session} session
 * @param {any} block
 */
function takeOver(session, { position, name }) {
  const attempt = ahead.get(session)
  const isSame = attempt?.location.equals(position) && attempt.name === name
  if (!isSame || attempt?.tool !== toolOf(session.bot)) return void abandonDig(session)
  attempt.expiry?.clear()
  ahead.delete(session)
  return attempt
}

/** @param {Session} session */
function abandonDig(session) {
  ahead.get(session)?.end(true)
  ahead.delete(session)
}

/** The cell whose dig was started ahead. @type {Handler<'startedDig'>} */
function startedDig(session) {
  return ahead.get(session)?.location.toArray() ?? null
}

/** The game starts a dig anew when this changes. @param {Bot} bot */
function toolOf(bot) {
  return `${bot.quickBarSlot} ${bot.heldItem?.name}`
}

module.exports = { abandonDig, startedDig, dig }
