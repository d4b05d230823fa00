// Loopback HTTP: POST /NAME takes an Envelope and returns a Reply. See workers/bot/wire/.
const { timingSafeEqual } = require('node:crypto')
const { once } = require('node:events')
const http = require('node:http')
const { json } = require('node:stream/consumers')
const { CallError } = require('./calls')

/**
 * @param {import('./dispatcher').Dispatcher} dispatcher
 * @param {string} token
 * @returns {Promise<number>} the port
 */
async function serve(dispatcher, token) {
  const expected = Buffer.from(`Bearer ${token}`)
  const server = http.createServer(async (request, response) => {
    const given = Buffer.from(request.headers.authorization ?? '')
    if (given.length !== expected.length || !timingSafeEqual(given, expected)) {
      response.writeHead(401, { connection: 'close' }).end()
      return
    }
    const outcome = await answer(dispatcher, request)
    /** @type {Wire.Reply} */
    const reply = { ...outcome, events: dispatcher.events.count, clock: dispatcher.clockReading }
    const body = JSON.stringify(reply)
    const length = Buffer.byteLength(body)
    // The worker spends more CPU on parsing headers than on a small answer.
    response.sendDate = false
    response.writeHead(200, { 'content-type': 'application/json', 'content-length': length })
    response.end(body)
  })
  // Closing an idle connection would race with the next call, which must not be sent twice.
  server.keepAliveTimeout = 0
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return /** @type {import('node:net').AddressInfo} */ (server.address()).port
}

/**
 * @param {import('./dispatcher').Dispatcher} dispatcher
 * @param {http.IncomingMessage} request
 * @returns {Promise<Omit<Wire.Reply, 'events' | 'clock'>>}
 */
async function answer(dispatcher, request) {
  try {
    const name = /** @type {CallName} */ (String(request.url).slice(1))
    const envelope = /** @type {Wire.Envelope} */ (await json(request))
    return { value: (await dispatcher.handle(name, envelope)) ?? null, error: null }
  } catch (error) {
    if (!(error instanceof CallError)) console.error(error)
    const { code, message, death } =
      error instanceof CallError ? error : new CallError('INTERNAL_ERROR', String(error))
    return { value: null, error: { code, message, death } }
  }
}

module.exports = { serve }
