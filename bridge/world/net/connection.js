const { plain, toNbt } = require('../data/text')
const { frame } = require('./frames')

const LINGER_MS = 5000

/** One client in play. It outlives the player, who is replaced on each respawn. */
class Connection {
  open = true
  /** Called once, however the connection ends. @type {(reason: string) => void} */
  onClose = () => {}
  /** Called when the client has been told to go back to configuration. @type {(waitMs: number) => void} */
  onReconfigure = () => {}
  onWrite = () => {}
  /** Whether the client answers on the tick channel. Any other is left to run by itself. */
  followsTicks = false
  spam = 0
  teleportId = 0
  /** @type {Buffer[] | null} */ #held = null

  /** @param {import('node:net').Socket} socket @param {string} name @param {string} uuid */
  constructor(socket, name, uuid) {
    this.socket = socket
    this.name = name
    this.uuid = uuid
  }

  /** @param {Buffer} bytes a whole frame */
  write(bytes) {
    this.onWrite()
    if (this.#held) this.#held.push(bytes)
    else this.send(bytes)
  }

  /** Ahead of any output that is held. @param {Buffer} bytes a whole frame */
  send(bytes) {
    const { socket } = this
    if (!this.open || !socket.writable) return
    // All that one turn of the event loop sends leaves in one system call.
    if (!socket.writableCorked) {
      socket.cork()
      process.nextTick(() => socket.uncork())
    }
    socket.write(bytes)
  }

  /** What is written from now on leaves `ms` later, or else at `releaseOutput`. @param {number} [ms] */
  holdOutput(ms) {
    if (this.#held) return
    this.#held = []
    if (ms) setTimeout(() => this.releaseOutput(), ms)
  }

  releaseOutput() {
    const held = this.#held ?? []
    this.#held = null
    for (const bytes of held) this.write(bytes)
  }

  /** @param {Text} reason */
  kick(reason) {
    this.write(frame('kick_disconnect', { reason: toNbt(reason) }))
    this.close(plain(reason))
  }

  /** Ends the play, and leaves the socket to the connection that follows. @param {number} waitMs */
  reconfigure(waitMs) {
    this.write(frame('start_configuration', {}))
    this.releaseOutput()
    this.open = false
    this.onClose('Switching servers')
    this.onReconfigure(waitMs)
  }

  /** @param {string} reason */
  close(reason) {
    if (!this.open) return
    this.releaseOutput()
    this.open = false
    this.socket.end()
    setTimeout(() => this.socket.destroy(), LINGER_MS).unref()
    this.onClose(reason)
  }
}

exports.Connection = Connection
