const { createHash, timingSafeEqual } = require('node:crypto')
const net = require('node:net')
const { runAsConsole } = require('../commands')
const { listening } = require('./listening')

const TYPE = { reply: 0, command: 2, loginReply: 2, login: 3 }
const REFUSED = -1
/** The id, the type and two closing zero bytes. */
const OVERHEAD_BYTES = 10
/** The game reads a request into a buffer of 1460 bytes, its length field included. */
const LONGEST_REQUEST_BYTES = 1456
const LONGEST_REPLY = 4096

/** @param {number} id @param {number} type @param {string} text */
function packet(id, type, text) {
  const bytes = Buffer.alloc(4 + OVERHEAD_BYTES + Buffer.byteLength(text))
  bytes.writeInt32LE(bytes.length - 4, 0)
  bytes.writeInt32LE(id, 4)
  bytes.writeInt32LE(type, 8)
  bytes.write(text, 12)
  return bytes
}

/** @param {string} text */
const digest = (text) => createHash('sha256').update(text).digest()

/** @param {World} world @param {net.Socket} socket */
function serve(world, socket) {
  let admitted = false
  let unread = Buffer.alloc(0)
  let answered = Promise.resolve()

  /** @param {number} id @param {string} text */
  function reply(id, text) {
    for (let start = 0; start === 0 || start < text.length; start += LONGEST_REPLY) {
      socket.write(packet(id, TYPE.reply, text.slice(start, start + LONGEST_REPLY)))
    }
  }

  /** @param {number} id @param {number} type @param {string} text */
  async function answer(id, type, text) {
    if (type === TYPE.login) {
      admitted = timingSafeEqual(digest(text), digest(world.game.settings.rconPassword))
      socket.write(packet(admitted ? id : REFUSED, TYPE.loginReply, ''))
    } else if (type !== TYPE.command) reply(id, `Unknown request ${(type >>> 0).toString(16)}`)
    else if (admitted) reply(id, await runAsConsole(world.game, text))
    else socket.write(packet(REFUSED, TYPE.loginReply, ''))
  }

  socket.on('error', () => socket.destroy())
  socket.on('data', (/** @type {Buffer} */ bytes) => {
    unread = Buffer.concat([unread, bytes])
    while (unread.length >= 4) {
      const length = unread.readInt32LE(0)
      if (length < OVERHEAD_BYTES || length > LONGEST_REQUEST_BYTES) return void socket.destroy()
      if (unread.length < 4 + length) return
      const [id, type] = [unread.readInt32LE(4), unread.readInt32LE(8)]
      const text = unread.toString('utf8', 12, length + 2)
      answered = answered.then(() => answer(id, type, text))
      unread = unread.subarray(4 + length)
    }
  })
}

/** @param {World} world @returns {Promise<number>} the port */
function listenForRcon(world) {
  const { host, rconPort } = world.game.settings
  const server = net.createServer({ noDelay: true }, (socket) => serve(world, socket))
  return listening(server.listen(rconPort, host), 'RCON', host, rconPort)
}

module.exports = { listenForRcon }
