const { plain, translate } = require('../data/text')
const log = require('../log')
const { sendBlockChanges } = require('../net/block-sync')
const { executeWith } = require('./execute')
const { CommandError, Reader } = require('./reader')

/** @type {Map<string, Command>} */
const COMMANDS = new Map(
  Object.entries({
    ...require('./items'),
    ...require('./building'),
    data: require('./data').data,
    ...require('./teleporting'),
    ...require('./clock'),
    ...require('./living'),
    ...require('./summon'),
    ...require('./players'),
    ...require('./server'),
    ...require('./plugins'),
    execute: executeWith(dispatch),
  }),
)
const OPEN_TO_ALL = new Set(['list', 'me', 'msg', 'tell', 'w'])

/** @param {Reader} reader @param {Source} source */
function dispatch(reader, source, privileged = true) {
  const name = reader.peekWord()
  const command = (privileged || OPEN_TO_ALL.has(name)) && COMMANDS.get(name)
  if (!command) throw reader.error('command.unknown.command')
  reader.word()
  const reply = command(reader, source)
  if (reply) source.reply(reply)
}

/** @param {Source} source @param {string} line @param {boolean} privileged @param {Source['reply']} complain */
function run(source, line, privileged, complain) {
  try {
    dispatch(new Reader(line.trim().replace(/^\//, '')), source, privileged)
  } catch (error) {
    if (error instanceof CommandError) return error.lines.forEach((text) => void complain(text))
    log.fault(`running the command ${line}`, error)
    complain(translate('command.failed'))
  }
}

/** @param {Game} game @param {string} line @returns {string} the replies, joined with nothing between as RCON does */
function runAsConsole(game, line) {
  let output = ''
  /** @type {Source['reply']} */
  const reply = (text) => {
    output += plain(text)
  }
  run({ game, name: 'Rcon', entity: null, position: game.spawn, reply }, line, true, reply)
  // Sent ahead of the reply, so that whoever set a scene need not wait for the next tick.
  sendBlockChanges(game)
  for (const player of game.players) player.menu.sendChanges()
  return output
}

/** @param {Player} player @param {string} line */
function runAsPlayer(player, line) {
  const { game, name, position } = player
  /** @type {Source['reply']} */
  const tell = (text) => game.announce(text, [player])
  const reply = game.gamerules.sendCommandFeedback ? tell : () => {}
  run({ game, name, entity: player, position, reply }, line, player.isOp, tell)
}

module.exports = { runAsConsole, runAsPlayer }
