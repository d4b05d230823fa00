// Places the held block to stand on: under the feet, or past the edge in front of them.
const { SIDES } = require('../navigation/clearance')
const { waitForLanding, neighbourOf, useBlock } = require('./hand')
const { awaitPlacement, sneak } = require('./place')
const { FACES } = require('../sensing/sight')
const { push } = require('../navigation/steering')
const { eachTick } = require('../waiting')

const MOST_TICKS = 60
/** From the middle of the last block: the eye is past its side, and the feet are still on it. */
const OVERHANG = 0.56

/**
 * Clicks the face of a neighbour that borders on `cell`.
 * @param {Bot} bot @param {Triple} cell @param {number} side
 */
function placeAgainst(bot, cell, side) {
  const point = /** @type {Triple} */ (cell.map((at, axis) => at + 0.5 + FACES[side][axis] / 2))
  useBlock(bot, neighbourOf(cell, side), { face: side ^ 1, point })
}

/**
 * Jumps, and places the block where the feet were.
 * @type {AsyncHandler<'pillar'>}
 */
async function pillar(session, request, signal) {
  const { bot, chunks } = session
  await waitForLanding(bot, signal)
  /** @type {Triple} */
  const cell = request.cell ?? bot.entity.position.offset(0, 0.2, 0).floored().toArray()
  const [x, y, z] = cell
  const terrain = chunks.terrain()
  const side = [0, 2, 3, 4, 5].find((face) => !terrain.at(...neighbourOf(cell, face)).empty)
  if (side === undefined) return 'out_of_reach'
  // A swimmer gets clear of the water only by pushing against a wall.
  const wall =
    terrain.at(x, y, z).water && SIDES.find(([dx, dz]) => terrain.at(x + dx, y + 1, z + dz).full)
  // Or the click would open what the bot stands on.
  sneak(bot, !wall)
  let [ticks, ticksClear] = [0, 0]
  const isClear = await eachTick(bot, signal, () => {
    bot.setControlState('jump', true)
    if (wall) push(bot, [x + 0.5 + wall[0], z + 0.5 + wall[1]], 0)
    ticksClear = bot.entity.position.y > y + 1 ? ticksClear + 1 : 0
    // At the second tick, the server has been told of the first.
    if (ticksClear < 2) return ++ticks > MOST_TICKS ? false : undefined
    // Within the tick: a busy machine runs several in a row, by the end of which the jump is over.
    placeAgainst(bot, cell, side)
    return true
  }).finally(() => sneak(bot, false))
  if (!isClear) return 'out_of_reach'
  const outcome = await awaitUnderfoot(session, cell, signal)
  await waitForLanding(bot, signal)
  return outcome
}

/**
 * As the game's client does, the body rests on the new block before the server has answered.
 * Over a slow link it would otherwise fall back into it.
 * @param {Session} session @param {Triple} cell @param {AbortSignal} signal
 */
async function awaitUnderfoot(session, cell, signal) {
  const { bot } = session
  const { position } = bot.entity
  const rest = () => {
    const { entity } = bot
    if (entity.position.y > cell[1] + 1 || entity.position.xzDistanceTo(position) > 1) return
    entity.position.y = cell[1] + 1
    entity.velocity.y = 0
    entity.onGround = true
  }
  bot.prependListener('physicsTick', rest)
  try {
    return await awaitPlacement(session, cell, signal)
  } finally {
    bot.off('physicsTick', rest)
  }
}

/**
 * Sneaks out over the edge, and places the block against the one underfoot.
 * @type {AsyncHandler<'placeOverEdge'>}
 */
async function placeOverEdge(session, { cell, floor }, signal) {
  const { bot } = session
  const side = FACES.findIndex((_, face) => String(neighbourOf(cell, face)) === String(floor))
  const [dx, dz] = [cell[0] - floor[0], cell[2] - floor[2]]
  let [ticks, ticksOut] = [0, 0]
  sneak(bot, true)
  const isOut = await eachTick(bot, signal, () => {
    const { position, onGround } = bot.entity
    if (!onGround || position.y !== floor[1] + 1 || ++ticks > MOST_TICKS) return false
    const along = (position.x - floor[0] - 0.5) * dx + (position.z - floor[2] - 0.5) * dz
    if (along < OVERHANG) push(bot, [cell[0] + 0.5, cell[2] + 0.5], 0)
    else bot.setControlState('forward', false)
    if (along < OVERHANG || ++ticksOut < 2) return undefined
    placeAgainst(bot, cell, side)
    return true
  }).finally(() => sneak(bot, false))
  return isOut ? awaitPlacement(session, cell, signal) : 'out_of_reach'
}

/**
 * Keeps a swimmer's head above water during a call, since a body that does nothing sinks.
 * @template R, T
 * @param {(session: Session, request: R, signal: AbortSignal) => Promise<T>} call
 * @returns {typeof call}
 */
function afloat(call) {
  return async (session, request, signal) => {
    const { bot, chunks } = session
    const { position, isInWater, onGround } = bot.entity
    const { x, y, z } = position.offset(0, 0.5, 0).floored()
    if (!isInWater || onGround || chunks.terrain().at(x, y + 1, z).water)
      return call(session, request, signal)
    const tread = () => bot.setControlState('jump', bot.entity.position.y < y + 0.1)
    bot.on('physicsTick', tread)
    try {
      return await call(session, request, signal)
    } finally {
      bot.off('physicsTick', tread)
      bot.setControlState('jump', false)
    }
  }
}

module.exports = { afloat, placeOverEdge, pillar }
