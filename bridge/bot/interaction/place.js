// Places the held block. Only the server's block update counts.
const { Vec3 } = require('vec3')
const { creepTo, leanFor } = require('./sneak-edge')
const { waitForLanding, useBlock } = require('./hand')
const {
  JUMP,
  bestClick,
  canJumpAt,
  canMake,
  clicksFor,
  lookFor,
  stepOf,
} = require('./placement-clicks')
const { REACH, aimAt, eyeOf } = require('../sensing/sight')
const { watch, withGrace } = require('../waiting')
const facts = require('../../game-facts.json')

const ANSWER_MS = 2000
const WAY_BACK_MS = 5000
/** What may come into the cell by itself. */
const NEVER_PLACED = new Set([...facts.air, ...facts.water, ...facts.lava, 'fire'])

/**
 * From where the bot stands, from over the edge of that block, or from the top of a jump.
 * @type {AsyncHandler<'place'>}
 */
async function place(session, placement, signal) {
  const { bot, chunks } = session
  await waitForLanding(bot, signal)
  const terrain = chunks.terrain()
  const clicks = clicksFor(terrain, placement)
  if (!clicks.length) return 'unsupported'
  const outcome = await clickFromHere(session, placement.cell, clicks, {}, signal)
  if (outcome !== 'out_of_reach' || !bot.entity.onGround) return outcome
  const { x, y, z } = bot.entity.position
  const lean = leanFor(terrain, [Math.floor(x) + 0.5, y, Math.floor(z) + 0.5], clicks)
  if (!lean) {
    if (!canJumpAt(terrain, [x, y, z])) return outcome
    return clickFromHere(session, placement.cell, clicks, { jumping: true }, signal)
  }
  sneak(bot, true)
  try {
    await creepTo(bot, lean.out, signal)
    return await clickFromHere(session, placement.cell, clicks, { sneaking: true }, signal)
  } finally {
    // Also after an abort: nobody is left hanging over a drop.
    if (bot.isAlive && Math.abs(bot.entity.position.y - y) < 0.6) {
      await creepTo(bot, lean.back, AbortSignal.timeout(WAY_BACK_MS)).catch(() => {})
    }
    sneak(bot, false)
  }
}

/** @type {AsyncHandler<'placeable'>} */
async function placeable({ bot, chunks }, { placements }, signal) {
  await waitForLanding(bot, signal)
  const terrain = chunks.terrain()
  const stance = { feet: /** @type {Triple} */ (bot.entity.position.toArray()), range: REACH }
  return placements.map((placement) => {
    const clicks = clicksFor(terrain, placement)
    if (!clicks.length) return 'unsupported'
    return clicks.some((click) => canMake(terrain, stance, click)) ? 'here' : 'elsewhere'
  })
}

/**
 * @param {Session} session
 * @param {Triple} cell
 * @param {Click[]} clicks
 * @param {{sneaking?: boolean, jumping?: boolean}} pose the bot is sneaking already, or is to jump
 * @param {AbortSignal} signal
 */
async function clickFromHere(session, cell, clicks, pose, signal) {
  const { bot, chunks, windows } = session
  const feet = /** @type {Triple} */ (bot.entity.position.toArray())
  const stance = { feet, range: REACH, ...pose }
  const click = bestClick(chunks.terrain(), stance, clicks)
  if (!click) return 'out_of_reach'
  const ducks = click.sneak && !pose.sneaking
  try {
    if (ducks) sneak(bot, true)
    await lookAlong(bot, lookFor(stance, click), signal)
    if (click.demand.gaze) {
      // A piston is aimed by the head, which the server turns in the tick after it is told.
      await windows.synchronise(signal)
      await ticks(bot, 2, signal)
    }
    const use = () => useBlock(bot, click.support, click)
    if (!pose.jumping) use()
    else if (!(await atTopOfJump(bot, use, signal))) return 'out_of_reach'
    // The inventory then arrives with the block, and not a round trip later.
    windows.confirmSoon()
    return await awaitPlacement(session, cell, signal)
  } finally {
    if (ducks) sneak(bot, false)
  }
}

/**
 * Jumps, and acts within the tick: a busy machine runs several in a row.
 * @param {Bot} bot
 * @param {() => void} act
 * @param {AbortSignal} signal
 */
async function atTopOfJump(bot, act, signal) {
  const top = bot.entity.position.y + JUMP
  let [left, ticksUp] = [30, 0]
  try {
    return await watch(bot, 'physicsTick', { ms: 500, signal, sliding: true }, () => {
      // At the second tick, the server has been told of the first.
      const isUp = bot.entity.position.y >= top && ++ticksUp === 2
      bot.setControlState('jump', !isUp && bot.entity.onGround)
      if (isUp) act()
      return isUp || (--left ? undefined : false)
    })
  } finally {
    bot.setControlState('jump', false)
  }
}

/**
 * Turns, and waits until the server has been told.
 * @param {Bot} bot
 * @param {number[]} direction
 * @param {AbortSignal} signal
 */
function lookAlong(bot, [x, y, z], signal) {
  bot.look(Math.atan2(-x, -z), Math.atan2(y, Math.hypot(x, z)), true)
  return ticks(bot, 1, signal)
}

/**
 * @param {Bot} bot
 * @param {number} count
 * @param {AbortSignal} signal
 */
function ticks(bot, count, signal) {
  let left = count
  return watch(bot, 'physicsTick', { ms: 500, signal, sliding: true }, () => !--left || undefined)
}

/**
 * Clicks a placed block once, to open it or to move its setting on.
 * @type {AsyncHandler<'adjust'>}
 */
async function adjust(session, { cell }, signal) {
  const { bot, chunks } = session
  await waitForLanding(bot, signal)
  const terrain = chunks.terrain()
  const aim = aimAt(terrain, eyeOf(bot), cell, REACH)
  if (!aim) return 'out_of_reach'
  const { name, properties } = terrain.at(...cell)
  // A gate that is opened from behind turns round.
  const look = name.endsWith('_gate')
    ? stepOf(String(properties.facing))
    : eyeOf(bot).map((at, axis) => aim.point[axis] - at)
  await lookAlong(bot, look, signal)
  useBlock(bot, cell, aim)
  return awaitPlacement(session, cell, signal)
}

/**
 * From 1.21.3 to 1.21.5, mineflayer sends only a packet from which the server reads no sneaking.
 * @param {Bot} bot
 * @param {boolean} isOn
 */
function sneak(bot, isOn) {
  bot.setControlState('sneak', isOn)
  if (bot.supportFeature('newPlayerInputPacket') && bot.supportFeature('sneakUsesEntityAction')) {
    const actionId = isOn ? 'start_sneaking' : 'stop_sneaking'
    bot._client.write('entity_action', { entityId: bot.entity.id, actionId, jumpBoost: 0 })
  }
}

/**
 * Waits for the answer to a click that has just been sent.
 * @param {Session} session
 * @param {Triple} cell
 * @param {AbortSignal} signal
 * @returns {Promise<'placed' | 'refused'>}
 */
async function awaitPlacement({ bot, windows }, cell, signal) {
  const location = new Vec3(...cell)
  const event = `blockUpdate:${location}`
  const before = bot.blockAt(location, false)?.stateId
  let isPlaced = false
  /** Sand may be gone again by the time that anyone looks. @type {(_: unknown, now: any) => void} */
  const note = (_, now) => {
    isPlaced ||= Boolean(now) && now.stateId !== before && !NEVER_PLACED.has(now.name)
  }
  bot.on(event, note)
  try {
    const graced = withGrace(signal)
    await watch(bot, event, { ms: ANSWER_MS, signal: graced })
    // Neither silence nor an old update is a refusal: the server may only be slow.
    if (!isPlaced) await windows.synchronise(graced)
    note(null, bot.blockAt(location, false))
  } finally {
    bot.off(event, note)
  }
  return isPlaced ? 'placed' : 'refused'
}

module.exports = { adjust, place, placeable, awaitPlacement, sneak }
