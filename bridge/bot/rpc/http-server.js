// Loopback HTTP: POST /NAME with {scope, guarded, args} answers {value} or {error}, and how many
// events there have been.
const { timingSafeEqual } = require('node:crypto')
const { once } = require('node:events')
const http = require('node:http')
const { json } = require('node:stream/consumers')
const { Stop } = require('./calls')

/**
 * @param {import('./dispatcher').Bridge} bridge
 * @param {string} token
 * @returns {Promise<number>} the port
 */
async function serve(bridge, token) {
  const expected = Buffer.from(`Bearer ${token}`)
  const server = http.createServer(async (request, response) => {
    const given = Buffer.from(request.headers.authorization ?? '')
    if (given.length !== expected.length || !timingSafeEqual(given, expected)) {
      response.writeHead(401, { connection: 'close' }).end()
      return
    }
    const body = JSON.stringify({ ...(await answer(bridge, request)), events: bridge.eventCount })
    const length = Buffer.byteLength(body)
    response.writeHead(200, { 'content-type': 'application/json', 'content-length': length })
    response.end(body)
  })
  // Closing an idle connection would race with the next call, which must not be sent twice.
  server.keepAliveTimeout = 0
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return /** @type {import('node:net').AddressInfo} */ (server.address()).port
}

/**
 * @param {import('./dispatcher').Bridge} bridge
 * @param {http.IncomingMessage} request
 */
async function answer(bridge, request) {
  try {
    const call = /** @type {import('./dispatcher').Request} */ (await json(request))
    return { value: (await bridge.handle(String(request.url).slice(1), call)) ?? null }
  } catch (error) {
    if (error instanceof Stop) {
      return { error: { code: error.code, message: error.message, details: error.details } }
    }
    console.error(error)
    return { error: { code: 'INTERNAL_ERROR', message: String(error), details: {} } }
  }
}

module.exports = { serve }
