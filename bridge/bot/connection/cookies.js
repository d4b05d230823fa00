// From 1.20.5 a server may leave small values with the client, and waits when it asks for one.

/** The game's limit for one value. */
const MOST_BYTES = 5120
const MOST_COOKIES = 100

/** They last as long as the connection. @param {Client} client */
function keepCookies(client) {
  /** @type {Map<string, Buffer>} */
  const cookies = new Map()
  client.on('store_cookie', ({ key, value }) => {
    const hasRoom = cookies.has(key) || cookies.size < MOST_COOKIES
    if (hasRoom && value.length <= MOST_BYTES) cookies.set(key, value)
  })
  client.on('cookie_request', ({ cookie: key }) => {
    client.write('cookie_response', { key, value: cookies.get(key) })
  })
}

module.exports = { keepCookies }
