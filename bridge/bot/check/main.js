// `minefleet check-server`: reads its order from stdin, and prints what it finds as lines of JSON.
require('../../tuning')
const { createInterface } = require('node:readline')
const { ping } = require('minecraft-protocol')
const { RunningCalls } = require('../rpc/calls')
const { Events } = require('../rpc/events')
const { Session } = require('../connection/session')
const { pause, until } = require('../waiting')
const { probeChat, probeClicks, probeMoves } = require('./probes')

const STATUS_MS = 10_000
const COMMANDS_MS = 1500
const SWITCH_MS = 30_000
const BRAND = 'minecraft:brand'

/** @type {Session | undefined} */
let session

/** @param {Partial<Wire.CheckFindings>} findings */
const tell = (findings) => process.stdout.write(`${JSON.stringify(findings)}\n`)

function finish() {
  tell({ unreadable: session?.unreadable ?? [] })
  session?.end('The check is over.')
  process.stdout.write('', () => setTimeout(() => process.exit(0), 50))
}

/** @param {Wire.CheckOrder} order @returns {Promise<boolean>} whether a player of that name is there */
async function askForStatus({ login: { host, port }, name }) {
  // A server may keep its status to itself, and the login says why one cannot be reached.
  const status = /** @type {any} */ (
    await ping({ host, port, closeTimeout: STATUS_MS }).catch(() => undefined)
  )
  tell({
    announced: status?.version && `${status.version.name} (protocol ${status.version.protocol})`,
    newest: require(require.resolve('mineflayer/lib/version')).latestSupportedVersion,
    round_trip_ms: status?.latency,
  })
  const players = [status?.players?.sample].flat()
  return players.some((player) => String(player?.name).toLowerCase() === name.toLowerCase())
}

/** @param {Wire.CheckOrder} order @returns {Promise<Session>} once it has joined or ended */
async function join({ login }) {
  const events = new Events()
  const joining = new Session(login, new RunningCalls(), events)
  session = joining
  joining.connect()
  joining.bot?._client.on('custom_payload', ({ channel, data }) => {
    // After its length, which takes one byte for any name of a sensible size.
    if (channel === BRAND) tell({ brand: data.toString('utf8', 1, 128) })
  })
  for (let last = 0; !joining.joined && !joining.over.aborted; ) {
    for (const event of await events.after(last, new AbortController().signal)) {
      last = event.number
      if (event.type === 'sign_in')
        tell({ sign_in: `Open ${event.url} and enter the code ${event.code}.` })
      if (event.type === 'left') tell({ raw_reason: event.raw })
    }
  }
  return joining
}

/** @param {Session} joined @param {Wire.CheckOrder} order */
async function probe(joined, { join_commands, public_chat }) {
  const { bot, chat, over } = joined
  tell({ version: bot.version, protocol: bot.protocolVersion })
  for (const line of join_commands) await chat.send(line, over)
  if (join_commands.length) await pause(COMMANDS_MS, over)
  // A command may have had a proxy move the bot.
  await until(() => joined.joined && bot.isAlive, SWITCH_MS, over)
  const { roundTripMs, ...clicks } = await probeClicks(joined)
  tell({ clicks, round_trip_ms: roundTripMs })
  tell({ moves: await probeMoves(joined, roundTripMs ?? 1000) })
  tell({ chat: await probeChat(joined, public_chat) })
}

/** @param {Wire.CheckOrder} order */
async function check(order) {
  if (await askForStatus(order)) return tell({ name_in_use: true })
  const joined = await join(order)
  try {
    if (!joined.over.aborted) await probe(joined, order)
  } catch (error) {
    if (!joined.over.aborted) throw error
  }
  if (joined.over.aborted) tell({ disconnected: joined.over.reason.message })
}

// Libraries print to stdout.
console.log = console.error
console.info = console.error
// mineflayer throws from event handlers, for one when the server's version is unknown to it.
process.on('uncaughtException', (error) => {
  if (session) return session.end(error.message)
  tell({ disconnected: `The server's status could not be read: ${error.message}` })
  finish()
})
createInterface({ input: process.stdin })
  .once('line', (line) =>
    check(JSON.parse(line))
      .catch((error) => tell({ disconnected: `The check broke off: ${error}` }))
      .then(finish),
  )
  .once('close', finish)
