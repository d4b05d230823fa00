// The practice world's process: settings come as one JSON line on stdin, and one JSON line on
// stdout says where it listens. It lives only as long as stdin stays open.

require('../tuning')
const readline = require('node:readline')
const { SaveError } = require('./anvil/errors')
const { Game } = require('./game')
const log = require('./log')
const { listenForPlayers } = require('./net/listener')
const { listenForRcon } = require('./net/rcon')
const { flushNotices } = require('./notices')
const { installRules } = require('./rules')
const { parseSettings } = require('./settings')
const { loadSave, readSave, writeSave } = require('./storage/save-file')
const { chooseTerrain } = require('./storage/terrain-choice')
const { translate } = require('./data/text')

const TICK_MS = 50
const MOST_CATCH_UP_MS = 2000
const AUTOSAVE_MS = 30_000
const NOTICES_MS = 1000
const MAX_READ_AHEAD_CHUNKS = 6

/** @type {Game | null} */
let running = null

/** @param {string} line */
async function start(line) {
  const given = parseSettings(line)
  const saved = readSave(given.directory)
  const { settings, terrain } = chooseTerrain(given, saved)
  const { generator, seed, save } = settings
  const game = new Game(settings, terrain)
  installRules(game)
  if (saved) loadSave(game, saved)
  const port = await listenForPlayers(game)
  const rconPort = await listenForRcon(game)
  running = game
  if (save) readAroundSpawn(game)
  passOnNotices(game)
  setInterval(() => passOnNotices(game), NOTICES_MS)
  keepTime(game)
  setInterval(() => log.guarded('saving', () => writeSave(game)), AUTOSAVE_MS)
  const ready = { ready: true, port, rconPort, generator, seed, save }
  process.stdout.write(`${JSON.stringify(ready)}\n`)
}

/** What the first players will see, so that its notices come with the start. @param {Game} game */
function readAroundSpawn({ spawn, settings, terrain }) {
  const reach = Math.min(settings.viewDistance, MAX_READ_AHEAD_CHUNKS) * 16
  for (let x = spawn.x - reach; x <= spawn.x + reach; x += 16) {
    for (let z = spawn.z - reach; z <= spawn.z + reach; z += 16) terrain.get(x, 0, z)
  }
}

/** @param {Game} game */
function passOnNotices({ settings }) {
  log.guarded('writing notices', () => flushNotices(settings.directory))
}

/**
 * Ticks at 20 Hz. Missed ticks are made up, since clients time their digging by the clock.
 * @param {Game} game
 */
function keepTime(game) {
  let due = performance.now()
  const beat = () => {
    due = Math.max(due, performance.now() - MOST_CATCH_UP_MS) + TICK_MS
    game.tick()
    setTimeout(beat, Math.max(0, due - performance.now()))
  }
  beat()
}

function stop() {
  const game = running
  if (!game) process.exit(0)
  for (const player of game.players) {
    player.connection.kick(translate('multiplayer.disconnect.server_shutdown'))
  }
  passOnNotices(game)
  const saved = log.guarded('saving', () => writeSave(game))
  // One turn of the loop lets the kick messages reach the sockets.
  setImmediate(() => process.exit(saved ? 0 : 1))
}

/** @param {unknown} error */
function refuseToStart(error) {
  if (error instanceof SaveError) {
    process.stdout.write(`${JSON.stringify({ ready: false, error: error.message })}\n`)
  }
  if (error instanceof log.StartError) {
    process.stderr.write(`${error.message}\n`)
    process.exit(error.status)
  }
  log.fault('starting', error)
  process.exit(1)
}

// A parent that died takes the pipes with it, and the world must still be saved.
for (const pipe of [process.stdout, process.stderr]) pipe.on('error', () => {})
process.on('uncaughtException', (error) => log.fault('running', error))

let started = Promise.resolve()
const stopOnceStarted = () => started.then(stop)
process.on('SIGTERM', stopOnceStarted).on('SIGINT', stopOnceStarted)
readline
  .createInterface({ input: process.stdin })
  .once('line', (line) => {
    started = start(line).catch(refuseToStart)
  })
  .once('close', stopOnceStarted)
