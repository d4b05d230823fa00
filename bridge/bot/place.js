// Places the held block. Only the server's block update counts.
const { Vec3 } = require('vec3')
const { landing, neighbourOf, turnTo, useBlock } = require('./hand')
const { FACES, REACH, clearLine, distance, eyeOf } = require('./sight')
const { eachTick, watch, withGrace } = require('./waiting')

/**
 * @typedef {import('./session').Session} Session
 * @typedef {import('./session').Triple} Triple
 */

const ANSWER_MS = 2000
/** What may come into the cell by itself. */
const NEVER_PLACED = /^((cave_)?air|(flowing_)?(water|lava)|fire)$/
/** A click on one of these uses it, unless the player sneaks. */
const USABLE =
  /chest|barrel|shulker|furnace|smoker|table|anvil|door|gate|bed$|hopper|dispenser|dropper|crafter|stand|loom|grindstone|stonecutter|lectern|beacon|note_block|jukebox|repeater|comparator|bell|cake|composter|cauldron|sign/

/**
 * A neighbour of `cell` to click on, the floor first.
 * @param {import('./terrain').Terrain} terrain
 * @param {Triple} eye
 * @param {Triple} cell
 * @param {number} range
 */
function supportFor(terrain, eye, cell, range) {
  for (const side of [0, 2, 3, 4, 5, 1]) {
    const support = neighbourOf(cell, side)
    const kind = terrain.at(...support)
    if (!kind.loaded || !kind.shapes.length) continue
    const point = /** @type {Triple} */ (cell.map((at, i) => at + 0.5 + FACES[side][i] * 0.499))
    if (distance(eye, point) > range || !clearLine(terrain, eye, point)) continue
    return { support, aim: { face: side ^ 1, point }, isUsable: USABLE.test(kind.name) }
  }
  return undefined
}

/**
 * @param {Session} session
 * @param {{cell: Triple}} request
 * @param {AbortSignal} signal
 * @returns {Promise<'placed' | 'refused' | 'out_of_reach'>}
 */
async function place(session, { cell }, signal) {
  const { bot, land } = session
  await landing(bot, signal)
  const found = supportFor(land.terrain(), eyeOf(bot), cell, REACH)
  if (!found) return 'out_of_reach'
  try {
    if (found.isUsable) sneak(bot, true)
    // Which way a chest or a stair faces depends on where the server thinks that we look.
    await turnTo(bot, found.aim.point, signal)
    useBlock(bot, found.support, found.aim)
    return await placing(session, cell, signal)
  } finally {
    if (found.isUsable) sneak(bot, false)
  }
}

/**
 * From 1.21.3 to 1.21.5, mineflayer sends only a packet from which the server reads no sneaking.
 * @param {import('./session').Bot} bot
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
 * Jumps, and places the held block where the feet were.
 * @param {Session} session
 * @param {object} _
 * @param {AbortSignal} signal
 */
async function pillar(session, _, signal) {
  const { bot } = session
  await landing(bot, signal)
  const cell = /** @type {Triple} */ (bot.entity.position.floored().toArray())
  let [ticks, ticksClear] = [0, 0]
  const isClear = await eachTick(bot, signal, () => {
    bot.setControlState('jump', true)
    // At the second tick, the server has been told of the first.
    if (bot.entity.position.y <= cell[1] + 1 || ++ticksClear < 2) {
      return ++ticks > 30 ? false : undefined
    }
    // Within the tick: a busy machine runs several in a row, by the end of which the jump is over.
    useBlock(bot, neighbourOf(cell, 0), { face: 1, point: [cell[0] + 0.5, cell[1], cell[2] + 0.5] })
    return true
  })
  if (!isClear) return 'refused'
  const outcome = await placing(session, cell, signal)
  await landing(bot, signal)
  return outcome
}

/**
 * @param {Session} session
 * @param {Triple} cell
 * @param {AbortSignal} signal
 */
async function placing({ bot, windows }, cell, signal) {
  const location = new Vec3(...cell)
  const before = bot.blockAt(location, false)?.name
  /** @type {(now: any) => boolean} */
  const isPlaced = (now) => Boolean(now) && now.name !== before && !NEVER_PLACED.test(now.name)
  const limits = { ms: ANSWER_MS, signal: withGrace(signal) }
  const seen = await watch(
    bot,
    `blockUpdate:${location}`,
    limits,
    (_, now) => isPlaced(now) || undefined,
  )
  // A server that lags has not refused.
  if (!seen) await windows.synchronise(signal)
  return seen || isPlaced(bot.blockAt(location, false)) ? 'placed' : 'refused'
}

module.exports = { pillar, place, placing, sneak, supportFor }
