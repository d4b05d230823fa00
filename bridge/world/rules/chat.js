const { runAsPlayer } = require('../commands')
const { translate } = require('../data/text')
const log = require('../log')
const { sendChat } = require('../net/chat-packets')
const { sendFormatted } = require('./paper/chat-plugin')

const LONGEST_MESSAGE = 256
/** Each line adds 20, each tick takes 1 away, and reaching 200 is spam. */
const SPAM = { perLine: 20, limit: 200 }

/** @param {string} text */
const isLegal = (text) =>
  [...text].every((letter) => letter >= ' ' && letter !== '§' && letter !== '\x7f')

/** @param {Player} player @param {string} text @param {() => void} deliver */
function receive(player, text, deliver) {
  const { connection } = player
  if (!isLegal(text)) return connection.kick(translate('multiplayer.disconnect.illegal_characters'))
  deliver()
  connection.spam += SPAM.perLine
  if (connection.spam >= SPAM.limit && !player.isOp) connection.kick(translate('disconnect.spam'))
}

/** @param {Game} game */
function install(game) {
  game.onPacket('chat_message', (player, { message }) => {
    if (message.length > LONGEST_MESSAGE)
      return player.connection.kick(translate('disconnect.packetError'))
    receive(player, message, () => {
      log.info(`<${player.name}> ${message}`)
      if (game.settings.rules === 'paper') sendFormatted(player, message)
      else sendChat({ game, name: player.name, entity: player }, 'chat', message)
    })
  })
  for (const name of ['chat_command', 'chat_command_signed']) {
    game.onPacket(name, (player, { command }) =>
      receive(player, command, () => runAsPlayer(player, command)),
    )
  }
  game.everyTick(() => {
    for (const { connection } of game.players) connection.spam = Math.max(0, connection.spam - 1)
  })
}

module.exports = { install }
