// Tells when the server has dealt with all that the bot has sent. Every version answers a request
// for the player's statistics once, in order, and never sends them unasked. Windows cannot be
// counted in that way: Paper and its plugins send extra ones.
const { EventEmitter } = require('node:events')
const { CallError } = require('../rpc/calls')
const { watch } = require('../waiting')
const { clock } = require('../time/clock')

/** @typedef {Set<number>} Seen the ids of the windows that were sent whole, and CURSOR */

const ANSWER_MS = 15_000
const CURSOR = -1
const TIMINGS_KEPT = 8

class Barrier {
  /** @type {{sentAt: number, seen?: Seen}[]} */
  #unanswered = []
  /** @type {Seen} */
  #seen = new Set()
  /** @type {number[]} */
  #timings = []
  #answers = new EventEmitter().setMaxListeners(0)

  /** @param {Session} session */
  constructor(session) {
    this.session = session
  }

  listen() {
    const client = this.session.bot._client
    client.on('window_items', ({ windowId }) => this.#seen.add(windowId))
    client.on('set_slot', (packet) => isCursor(packet) && this.#seen.add(CURSOR))
    client.on('statistics', () => {
      const request = this.#unanswered.shift()
      if (!request) return
      this.#timings = [...this.#timings, clock.now() - request.sentAt].slice(-TIMINGS_KEPT)
      request.seen = this.#seen
      this.#seen = new Set()
      this.#answers.emit('answer')
    })
    // A proxy is moving the bot to another server, which knows nothing of these requests.
    for (const packet of ['start_configuration', 'login']) {
      client.on(packet, () => {
        for (const request of this.#unanswered.splice(0)) request.seen = new Set()
        this.#answers.emit('answer')
      })
    }
  }

  /** The shortest of late, since a busy moment says little about the next. */
  get roundTripMs() {
    return this.#timings.length ? Math.min(...this.#timings) : 0
  }

  /**
   * Several may be on their way at once.
   * @returns {Promise<Seen>} what came between this request, or the answer before, and its answer
   */
  async pass() {
    const { bot, over, joined } = this.session
    // What is written on the way to another server is dropped.
    if (!joined) throw over.reason ?? new CallError('DISCONNECTED', 'The bot is not in the game.')
    if (!this.#unanswered.length) this.#seen = new Set()
    /** @type {{sentAt: number, seen?: Seen}} */
    const request = { sentAt: clock.now() }
    this.#unanswered.push(request)
    bot._client.write('client_command', { actionId: 'request_stats' })
    const limits = { ms: ANSWER_MS, signal: over }
    const seen = await watch(this.#answers, 'answer', limits, () => request.seen)
    if (seen) return seen
    // Nothing can be confirmed any more, since it is not known which request an answer is for.
    const reason = 'The server has stopped answering.'
    this.session.end(reason)
    throw new CallError('DISCONNECTED', reason)
  }
}

/**
 * Some versions read this packet's window id as an unsigned byte.
 * @param {{windowId: number, slot: number}} packet
 */
function isCursor({ windowId, slot }) {
  return slot === CURSOR && (windowId === CURSOR || windowId === 255)
}

exports.Barrier = Barrier
exports.CURSOR = CURSOR
exports.isCursor = isCursor
