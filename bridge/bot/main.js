// One bot's bridge. The first line on stdin holds its token; every later line is a heartbeat.
require('../tuning')
require('./navigation/physics-fixes')
const { createInterface } = require('node:readline')
const { warnOfUncheckedLibraries } = require('../tuning/versions')
const { Dispatcher } = require('./rpc/dispatcher')
const { serve } = require('./rpc/http-server')

// Shorter than the worker's lease, so that the bot has left before another worker may join it.
const SILENCE_MS = 8000

warnOfUncheckedLibraries()
const dispatcher = new Dispatcher()
const lines = createInterface({ input: process.stdin })
let heardAt = performance.now()
// After a stall of our own, timers run before the waiting heartbeats are read. Those go first.
const silence = setTimeout(() => setImmediate(leaveIfSilent), SILENCE_MS)

function leaveIfSilent() {
  if (performance.now() - heardAt > SILENCE_MS / 2) leave('the worker has gone silent')
}

/** @param {string} why */
function leave(why) {
  console.error(`Leaving: ${why}`)
  dispatcher.leave()
  setTimeout(() => process.exit(0), 20)
}

lines.on('line', () => {
  heardAt = performance.now()
  silence.refresh()
})
lines.on('close', () => leave('the worker has ended'))
lines.once('line', async (line) => {
  const port = await serve(dispatcher, JSON.parse(line).token)
  console.log(JSON.stringify({ ready: true, port }))
  // Libraries print to stdout, which nobody reads after the ready line.
  console.log = console.error
  console.info = console.error
})

// mineflayer throws from event handlers, for one when the server's version is unknown to it.
process.on('uncaughtException', (error) => {
  console.error(error)
  if (!dispatcher.fail(error)) process.exit(1)
})
