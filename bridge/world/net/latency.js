// A slow network between the players and the world: `latencyMs` is added to each round trip.

/** @import { Server, Socket } from 'node:net' */
const { Duplex } = require('node:stream')

/**
 * A socket whose bytes, and whose end, take `ms` to travel each way.
 * Timers of one length fire in the order they were set, so nothing overtakes.
 * @param {Socket} socket @param {number} ms
 */
function delayed(socket, ms) {
  /** @param {() => void} arrive */
  const later = (arrive) => setTimeout(arrive, ms)
  const near = new Duplex({
    allowHalfOpen: false,
    read: () => socket.resume(),
    writev(chunks, done) {
      const bytes = Buffer.concat(chunks.map(({ chunk }) => chunk))
      later(() => socket.writable && socket.write(bytes))
      if (socket.writableNeedDrain) socket.once('drain', done)
      else done()
    },
    final(done) {
      later(() => socket.end())
      done()
    },
    destroy(error, done) {
      later(() => socket.destroy())
      done(error)
    },
  })
  socket.setNoDelay(true)
  socket.on('data', (bytes) => later(() => near.destroyed || near.push(bytes) || socket.pause()))
  socket.on('error', (error) => later(() => near.destroy(error)))
  socket.on('close', () => later(() => near.destroyed || near.push(null)))
  return Object.assign(near, { remoteAddress: socket.remoteAddress, setNoDelay: () => near })
}

/** Hands the server's listeners delayed sockets from now on. @param {Server} server @param {number} roundTripMs */
function addLatency(server, roundTripMs) {
  if (roundTripMs === 0) return
  const listeners = server.listeners('connection')
  server.removeAllListeners('connection').on('connection', (socket) => {
    const slow = delayed(socket, Math.ceil(roundTripMs / 2))
    for (const listener of listeners) listener(slow)
  })
}

module.exports = { addLatency }
