// What happens to the bot, numbered, so that the worker's long poll misses and repeats nothing.
const { EventEmitter, once } = require('node:events')

const MOST_KEPT = 2000
const POLL_MS = 2000

class Events extends EventEmitter {
  /** @type {BridgeEvent[]} */
  #kept = []
  count = 0

  /**
   * @template {BridgeEvent['type']} Type
   * @param {Type} type
   * @param {Omit<Extract<BridgeEvent, {type: Type}>, 'number' | 'type'>} details
   */
  add(type, details) {
    /** @type {Pick<BridgeEvent, 'number' | 'type'>} */
    const header = { number: ++this.count, type }
    this.#kept.push(/** @type {BridgeEvent} */ ({ ...details, ...header }))
    if (this.#kept.length > MOST_KEPT) this.#kept.shift()
    this.emit('added')
  }

  /**
   * @param {number} number the last one that the worker has dealt with
   * @param {AbortSignal} signal
   */
  async after(number, signal) {
    this.#kept = this.#kept.filter((event) => event.number > number)
    if (this.#kept.length) return this.#kept
    // By the wall clock, since the worker takes a late answer for a frozen bridge.
    const timer = setTimeout(() => this.emit('added'), POLL_MS)
    await once(this, 'added', { signal }).finally(() => clearTimeout(timer))
    return this.#kept
  }
}

exports.Events = Events
