// The world's end of the tick channel, for one client. docs/explanation/game-time.md has the protocol.
const { frame } = require('../net/frames')

const CHANNEL = 'minefleet:tick'
/** A client that says nothing for this long is no longer waited for. */
const PATIENCE_MS = 4000
const MOST_BUFFERED_PACKETS = 50_000

/** @typedef {'nothing' | 'join' | 'normal' | 'ticks' | 'turn'} Want */

class Follower {
  /** @type {Want} */ wants = 'nothing'
  /** Whether a policy is thinking, during which no time passes. */
  holds = false
  /** Whether it has been sent something since its last step. */
  hasNews = false
  #step = 0
  #isDone = true
  #heardAt = 0
  /** @type {(() => void)[]} */ #buffered = []

  /** @param {Connection} connection */
  constructor(connection) {
    this.connection = connection
  }

  get isSilent() {
    return !this.#isDone && performance.now() - this.#heardAt > PATIENCE_MS
  }

  get isAwaited() {
    return this.connection.followsTicks && !this.#isDone && !this.isSilent
  }

  get isReady() {
    return this.connection.followsTicks && this.#isDone
  }

  /** Ends what has been written so far, and asks for an answer. @param {object} details */
  step(details) {
    this.#isDone = this.hasNews = false
    this.#heardAt = performance.now()
    this.tell({ type: 'step', number: ++this.#step, ...details })
    this.connection.releaseOutput()
  }

  /** Leaves the client to its own clock. */
  release() {
    this.connection.onWrite = () => {}
    this.handleBuffered()
    this.connection.releaseOutput()
    this.tell({ type: 'off' })
  }

  /** @param {object} message */
  tell(message) {
    const data = Buffer.from(JSON.stringify(message))
    this.connection.send(frame('custom_payload', { channel: CHANNEL, data }))
  }

  /** @param {Buffer} data */
  hear(data) {
    const { type, number, wants, holds } = JSON.parse(data.toString())
    this.connection.followsTicks = true
    this.#heardAt = performance.now()
    this.#isDone = type === 'done' && number === this.#step
    if (this.#isDone) Object.assign(this, { wants, holds })
  }

  /** Keeps a packet until every client is done, so that their speed cannot change the order. @param {() => void} handle */
  buffer(handle) {
    if (this.#isDone) this.#heardAt = performance.now()
    this.#isDone = false
    if (this.#buffered.push(handle) > MOST_BUFFERED_PACKETS) this.handleBuffered()
  }

  handleBuffered() {
    for (const handle of this.#buffered.splice(0)) handle()
  }
}

exports.CHANNEL = CHANNEL
exports.Follower = Follower
