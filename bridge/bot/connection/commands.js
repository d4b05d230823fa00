// Sends a command of a reset or a pause as the bot, and returns what the server answers.
const { watch } = require('../waiting')

const ANSWER_MS = 4000

/** @type {AsyncHandler<'runCommand'>} */
async function runCommand({ bot, chat, windows }, { line, paced }, signal) {
  if (paced) await chat.send(line, signal)
  else bot.chat(line)
  /** @type {string[]} */
  const lines = []
  const keep = (/** @type {string} */ text) => lines.push(text)
  chat.on('reply', keep)
  try {
    await watch(chat, 'reply', { ms: ANSWER_MS, signal })
    // A refusal has two lines, and the second must not be taken for the next command's answer.
    await windows.synchronise(signal)
    return lines.join(' ')
  } finally {
    chat.off('reply', keep)
  }
}

module.exports = { runCommand }
