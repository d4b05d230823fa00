// Finds out whether a server confirms moves, clicks and chat, and leaves its world as it was.
const { randomBytes } = require('node:crypto')
const { CallError } = require('../rpc/calls')
const { waitForLanding } = require('../interaction/hand')
const { plainText } = require('../connection/text')
const { eachTick, pause, until } = require('../waiting')
const { patterns } = require('../../game-facts.json')

const CLICKS = 5
/** A sneaking player covers 0.13 blocks in this time, and falls off no edge. */
const STEP_TICKS = 2
const SLIDING_TICKS = 6
const LEAST_STEP = 0.02
const ECHO_MS = 5000
/** Plugins that undo a move often do so some ticks later. */
const LATE_MS = 500
const NO_COMMAND = new RegExp(patterns.refusedCommand, 'i')

/**
 * @param {Session} session
 * @returns {Promise<Wire.ServerFinding & {roundTripMs?: number}>}
 */
async function probeClicks(session) {
  const times = []
  try {
    while (times.length < CLICKS) {
      const sentAt = performance.now()
      await session.windows.click(session.bot.currentWindow?.id ?? 0, [])
      times.push(performance.now() - sentAt)
    }
  } catch (error) {
    if (!(error instanceof CallError) || session.over.aborted) throw error
    return { state: 'failed', detail: error.message }
  }
  const roundTripMs = times.sort((a, b) => a - b)[CLICKS >> 1]
  return { state: 'confirmed', detail: `The server answered ${CLICKS} empty clicks.`, roundTripMs }
}

/**
 * A server says nothing about a move that it accepts, and puts back a player whose move it refuses.
 * The step goes towards the middle of the bot's block, so it reaches no pressure plate or portal.
 * @param {Session} session
 * @param {number} roundTripMs
 * @returns {Promise<Wire.ServerFinding>}
 */
async function probeMoves({ bot, chunks, over }, roundTripMs) {
  await chunks.waitUntilLoaded(16, over)
  if (!bot.blockAt(bot.entity.position)) {
    return { state: 'failed', detail: 'The land around the bot did not arrive.' }
  }
  await waitForLanding(bot, over)
  const { yaw, pitch } = bot.entity
  const start = bot.entity.position.clone()
  const toMiddle = start.floored().offset(0.5, 0, 0.5).minus(start)
  await bot.look(Math.atan2(-toMiddle.x, -toMiddle.z), pitch, true)
  let corrections = 0
  bot.on('forcedMove', () => corrections++)
  await step(bot, 'forward', over)
  const distance = bot.entity.position.xzDistanceTo(start)
  if (distance >= LEAST_STEP) await step(bot, 'back', over)
  await bot.look(yaw, pitch, true)
  await pause(2 * roundTripMs + LATE_MS, over)
  if (corrections) return { state: 'failed', detail: 'The server moved the bot back after a step.' }
  if (distance < LEAST_STEP) return { state: 'untested', detail: 'The bot has no room for a step.' }
  return { state: 'confirmed', detail: 'The server accepted a small step and the step back.' }
}

/**
 * @param {Bot} bot
 * @param {'forward' | 'back'} direction
 * @param {AbortSignal} signal
 */
function step(bot, direction, signal) {
  let ticks = 0
  return eachTick(bot, signal, () => {
    bot.setControlState('sneak', true)
    bot.setControlState(direction, ticks < STEP_TICKS)
    return ++ticks > STEP_TICKS + SLIDING_TICKS || undefined
  })
}

/**
 * @param {Session} session
 * @param {boolean} inPublic whether everybody may see the line
 * @returns {Promise<Wire.ServerFinding>}
 */
async function probeChat({ bot, chat, over }, inPublic) {
  const text = `minefleet check ${randomBytes(3).toString('hex')}`
  /** @type {string[]} */
  const replies = []
  let echoes = 0
  bot._client.on('playerChat', ({ plainMessage, formattedMessage }) => {
    if ((plainMessage ?? plainText(bot, formattedMessage)).includes(text)) echoes += 2
  })
  bot._client.on('systemChat', ({ positionId, formattedMessage }) => {
    const line = positionId === 2 ? '' : plainText(bot, formattedMessage)
    if (line.includes(text)) echoes++
    if (line.includes(text) || NO_COMMAND.test(line)) replies.push(line)
  })
  if (inPublic) {
    return (await chat.say(text, over))
      ? { state: 'confirmed', detail: 'A public line came back.' }
      : { state: 'failed', detail: 'A public line did not come back. The bot may be muted.' }
  }
  await chat.send(`/msg ${bot.username} ${text}`, over)
  const isRefused = () => replies.some((line) => NO_COMMAND.test(line))
  // As system lines it comes twice, once sent and once received. A refusal may quote it once.
  await until(() => echoes >= 2 || isRefused(), ECHO_MS, over)
  if (echoes >= 2) return { state: 'confirmed', detail: 'A whisper to itself came back.' }
  const advice = 'Try a public line with --public-chat.'
  return isRefused()
    ? { state: 'untested', detail: `The bot may not use /msg. ${advice}` }
    : { state: 'failed', detail: `A whisper to itself did not come back. ${advice}` }
}

module.exports = { probeChat, probeClicks, probeMoves }
