// Lies down and gets up. mineflayer's `sleep` judges for itself, and here the server does.
const { useBlock, waitForLanding } = require('./hand')
const { REACH, aimAt, eyeOf } = require('../sensing/sight')
const { until } = require('../waiting')

const ANSWER_MS = 2000
const REFUSAL = /^block\.minecraft\.bed\.(no_sleep|not_safe|occupied|too_far_away|obstructed)$/

/** @type {AsyncHandler<'lieDown'>} */
async function lieDown({ bot, chunks }, { cell }, signal) {
  await waitForLanding(bot, signal)
  const aim = aimAt(chunks.terrain(), eyeOf(bot), cell, REACH)
  if (!aim) return 'too_far_away'
  /** @type {AnswerOf<'lieDown'> | undefined} */
  let refusal
  /** @param {any} message */
  const hear = (message) => {
    refusal ??= /** @type {typeof refusal} */ (REFUSAL.exec(message.translate)?.[1])
  }
  bot.on('message', hear)
  try {
    useBlock(bot, cell, aim)
    await until(() => bot.isSleeping || Boolean(refusal), ANSWER_MS, signal)
  } finally {
    bot.off('message', hear)
  }
  return bot.isSleeping ? 'asleep' : (refusal ?? 'refused')
}

/** Resolves with whether the bot is still in bed. @type {AsyncHandler<'stayInBed'>} */
async function stayInBed({ bot }, { seconds }, signal) {
  return !(await until(() => !bot.isSleeping, seconds * 1000, signal))
}

/** @type {AsyncHandler<'getUp'>} */
async function getUp({ bot }, _, signal) {
  if (!bot.isSleeping) return
  const action = { entityId: bot.entity.id, actionId: 'stop_sleeping', jumpBoost: 0 }
  bot._client.write('entity_action', action)
  await until(() => !bot.isSleeping, ANSWER_MS, signal)
  // A death in bed ends the sleep without a word.
  bot.isSleeping = false
}

module.exports = { getUp, lieDown, stayInBed }
