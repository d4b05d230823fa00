const loadChat = /** @type {any} */ (require('prismarine-chat'))

/**
 * A text component from the server, in English and without formatting.
 * @param {Bot} bot
 * @param {unknown} component
 * @returns {string}
 */
function plainText(bot, component) {
  try {
    bot.ChatMessage ??= loadChat(bot.registry)
    return bot.ChatMessage.fromNotch(component).toString().toWellFormed()
  } catch {
    return typeof component === 'string' ? component.toWellFormed() : JSON.stringify(component)
  }
}

module.exports = { plainText }
