// The practice world's process: settings come as one JSON line on stdin, and one JSON line on
// stdout says where it listens. It lives only as long as stdin stays open.

require('../tuning')
const readline = require('node:readline')
const { SaveError } = require('./anvil/errors')
const log = require('./log')
const { listenForPlayers } = require('./net/listener')
const { listenForRcon } = require('./net/rcon')
const { parseSettings } = require('./settings')
const { World } = require('./world')

const AUTOSAVE_MS = 30_000
const NOTICES_MS = 1000

/** @type {World | null} */
let running = null

/** @param {string} line */
async function start(line) {
  const world = new World(parseSettings(line))
  const port = await listenForPlayers(world)
  const rconPort = await listenForRcon(world)
  running = world
  world.start()
  setInterval(() => world.passOnNotices(), NOTICES_MS)
  setInterval(() => world.save(), AUTOSAVE_MS)
  const { generator, seed, save } = world.game.settings
  const ready = { ready: true, port, rconPort, generator, seed, save }
  process.stdout.write(`${JSON.stringify(ready)}\n`)
}

function stop() {
  if (!running) process.exit(0)
  const saved = running.stop()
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
