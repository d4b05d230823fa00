const { plain, translate } = require('../data/text')
const log = require('../log')
const { sendBlockChanges } = require('../net/block-sync')
const { executeWith } = require('./execute')
const { CommandError, Reader } = require('./reader')

/** @type {Map<string, Command>} */
const COMMANDS = new Map(
  Object.entries({
    ...require('./items'),
    ...require('./enchant'),
    ...require('./building'),
    data: require('./data').data,
    ...require('./teleporting'),
    time: require('./clock').time,
    ...require('./tick'),
    ...require('./living'),
    ...require('./summon'),
    ...require('./players'),
    ...require('./server'),
    ...require('./plugins'),
    execute: executeWith(dispatch),
  }),
)
const OPEN_TO_ALL = new Set(['list', 'me', 'msg', 'tell', 'w'])
/** These change nothing themselves. A poll with one must not tell clients of a change early. */
const QUERY = /^(data|execute|list|seed|tick|time query)\b|^clear .* 0$/
/** Commands that may have changed the world, so far. */
let changes = 0

/** @param {Reader} reader @param {Source} source */
function dispatch(reader, source, privileged = true) {
  const name = reader.peekWord()
  const command = (privileged || OPEN_TO_ALL.has(name)) && COMMANDS.get(name)
  if (!command) throw reader.error('command.unknown.command')
  if (!QUERY.test(reader.text.slice(reader.at))) changes++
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

/** @param {Game} game @param {() => boolean} isDone @param {number} ms @returns {Promise<void>} */
function tickUntil(game, isDone, ms) {
  return new Promise((resolve) => {
    const check = () => isDone() && end()
    const timer = setTimeout(end, ms)
    function end() {
      clearTimeout(timer)
      game.off('paced', check)
      resolve()
    }
    game.on('paced', check)
    check()
  })
}

/** @param {Game} game @param {string} line @returns {Promise<string>} the replies, joined with nothing between as RCON does */
async function runAsConsole(game, line) {
  const changesBefore = changes
  let [output, waiting] = ['', Promise.resolve()]
  /** @type {Source['reply']} */
  const reply = (text) => {
    output += plain(text)
  }
  /** @type {Source['replyWhen']} */
  const replyWhen = (isDone, ms, then) => {
    waiting = tickUntil(game, isDone, ms).then(then)
  }
  const source = { game, name: 'Rcon', entity: null, position: game.spawn, reply, replyWhen }
  run(source, line, true, reply)
  // Sent ahead of the reply, so that whoever set a scene need not wait for the next tick.
  if (!game.pacer.isLockstep) {
    sendBlockChanges(game)
    for (const player of game.players) player.menu.sendChanges()
  } else if (changes > changesBefore) game.updateClients()
  await waiting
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
