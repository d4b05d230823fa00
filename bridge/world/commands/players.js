const { translate } = require('../data/text')
const { GAME_MODES } = require('../entities/player')
const { sendChat } = require('../net/chat-packets')
const { failure } = require('./reader')
const { readPlayers, selfOf } = require('./selectors')

/** Names, which need not be online. @param {Reader} reader @param {Source} source */
function readNames(reader, source) {
  if (reader.peekWord().startsWith('@')) return readPlayers(reader, source).map(({ name }) => name)
  return [reader.word()]
}

/** @type {Command} */
function list(reader, { game }) {
  reader.end()
  const names = [...game.players].map(({ name }) => name)
  return translate('commands.list.players', names.length, 100, names.join(', '))
}

/**
 * A command that puts names on a list or takes them off it.
 * @param {string} command @param {(source: Source, name: string) => boolean} change whether it changed anything
 * @returns {Command}
 */
const listCommand = (command, change) => (reader, source) => {
  const names = readNames(reader, source)
  reader.end()
  const changed = names.filter((name) => change(source, name.toLowerCase()))
  if (changed.length === 0) throw failure(`commands.${command}.failed`)
  for (const name of changed) source.reply(translate(`commands.${command}.success`, name))
}

const op = listCommand('op', ({ game }, name) => !game.ops.has(name) && Boolean(game.ops.add(name)))
const deop = listCommand('deop', ({ game }, name) => game.ops.delete(name))
const pardon = listCommand('pardon', ({ game }, name) => game.bans.delete(name))

/** @type {Command} */
function ban(reader, source) {
  const { game } = source
  const names = readNames(reader, source).filter((name) => !game.bans.has(name.toLowerCase()))
  const reason = reader.more ? reader.rest() : 'Banned by an operator.'
  if (names.length === 0) throw failure('commands.ban.failed')
  for (const name of names) {
    game.bans.set(name.toLowerCase(), reason)
    source.reply(translate('commands.ban.success', name, reason))
    game.playerNamed(name)?.connection.kick(translate('multiplayer.disconnect.banned'))
  }
}

/** @type {Command} */
function kick(reader, source) {
  const players = readPlayers(reader, source)
  const reason = reader.more ? reader.rest() : translate('multiplayer.disconnect.kicked')
  for (const player of players) {
    player.connection.kick(reason)
    source.reply(translate('commands.kick.success', player.name, reason))
  }
}

/** @type {Command} */
function gamemode(reader, source) {
  const mode = reader.peekWord()
  if (reader.more && !GAME_MODES.includes(mode))
    throw reader.error('argument.gamemode.invalid', mode)
  reader.word()
  const players = reader.more ? readPlayers(reader, source) : [selfOf(source)]
  reader.end()
  const [id, label] = [GAME_MODES.indexOf(mode), translate(`gameMode.${mode}`)]
  for (const player of players.filter(({ gameMode }) => gameMode !== mode)) {
    player.gameMode = mode
    player.sendAbilities()
    const data = [{ uuid: player.uuid, gamemode: id }]
    source.game.broadcast('player_info', { action: { update_game_mode: true }, data })
    player.send('game_state_change', { reason: 'change_game_mode', gameMode: id })
    if (player === source.entity) source.reply(translate('commands.gamemode.success.self', label))
    else source.reply(translate('commands.gamemode.success.other', player.name, label))
  }
}

/** @type {Command} */
const say = (reader, source) => sendChat(source, 'say_command', reader.rest())

/** @type {Command} */
const me = (reader, source) => sendChat(source, 'emote_command', reader.rest())

/** @type {Command} */
function tell(reader, source) {
  const players = readPlayers(reader, source)
  const message = reader.rest()
  const sender = [...source.game.players].filter((player) => player === source.entity)
  for (const player of players) {
    if (sender.length > 0) sendChat(source, 'msg_command_outgoing', message, sender, player.name)
    else source.reply(translate('commands.message.display.outgoing', player.name, message))
    sendChat(source, 'msg_command_incoming', message, [player])
  }
}

module.exports = { list, op, deop, ban, pardon, kick, gamemode, say, me, tell, msg: tell, w: tell }
