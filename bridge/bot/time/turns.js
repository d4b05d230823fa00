// In lockstep, says whether the bot is done with a step, and what it waits for. The world stands
// still while the worker decides, and lets one worker decide at a time.
const { clock } = require('./clock')

/** A handler that takes longer within one tick may be waiting for the game without telling us. */
const DECIDING_MS = 5000
/** For a worker that has frozen: it repeats its word about the fleet several times a second. */
const FLEET_NEWS_MS = 3000
/** For the worker to hear of a danger and take the idle bot. */
const REFLEX_MS = 1000

class Turns {
  #isInJob = false
  /** @type {Wire.PaceRequest['fleet']} */
  #fleet = 'idle'
  #fleetNewsAt = 0
  #dangerAt = -Infinity
  #hasTurn = false
  #calls = 0
  #computing = 0
  /** Answers that wait for the turn. @type {(() => void)[]} */
  #held = []
  #answeredAt = 0
  #decidedMs = 0

  /** @param {Session} session */
  constructor(session) {
    this.session = session
  }

  /** Whether the worker has made no call for a second. */
  get isIdle() {
    return this.#calls === 0 && performance.now() - this.#answeredAt > 1000
  }

  /** @param {Wire.PaceRequest} request */
  tell({ in_job, fleet }) {
    if (in_job && !this.#isInJob) {
      this.#answeredAt = performance.now()
      this.#decidedMs = 0
      this.#dangerAt = -Infinity
    }
    this.#isInJob = in_job
    this.#fleet = fleet
    this.#fleetNewsAt = performance.now()
    this.session.channel.answerSoon()
  }

  /**
   * Runs one of the worker's calls, and holds its answer back until it is the bot's turn.
   * @template T
   * @param {() => Promise<T> | T} work
   */
  async call(work) {
    const { channel } = this.session
    if (this.#calls++ === 0) this.#decidedMs += performance.now() - this.#answeredAt
    clock.wake()
    channel.answerSoon()
    try {
      return await work()
    } finally {
      const mustWait = channel.pacing === 'lockstep' && this.#isInJob && !this.#hasTurn
      if (mustWait) {
        channel.answerSoon()
        await new Promise((resolve) => this.#held.push(() => resolve(undefined)))
      }
      this.#calls--
      this.#answeredAt = performance.now()
      channel.answerSoon()
    }
  }

  /**
   * For work that yields to the event loop, but does not wait for the game.
   * @template T
   * @param {() => Promise<T>} work
   */
  async compute(work) {
    this.#computing++
    try {
      return await work()
    } finally {
      this.#computing--
      this.session.channel.answerSoon()
    }
  }

  expectReflex() {
    if (!this.#isInJob) this.#dangerAt = performance.now()
  }

  /** @param {{tick: boolean, turn: boolean}} step */
  stepped({ tick, turn }) {
    if (tick && this.#calls > 0) this.#decidedMs = 0
    this.#hasTurn = turn
    if (turn) this.release()
  }

  release() {
    for (const answer of this.#held.splice(0)) answer()
  }

  /** @returns {{wants: string, holds: boolean} | undefined} nothing while the bot is not done */
  verdict() {
    const now = performance.now()
    const fleet = now - this.#fleetNewsAt < FLEET_NEWS_MS ? this.#fleet : 'idle'
    const isDeciding =
      this.#isInJob && this.#calls === 0 && this.#decidedMs + now - this.#answeredAt < DECIDING_MS
    const isDue = fleet === 'starting' || now - this.#dangerAt < REFLEX_MS
    if (this.#computing > 0 || isDeciding || isDue) return undefined
    this.#hasTurn = false
    return { wants: this.#wants(fleet), holds: fleet === 'thinking' }
  }

  /** @param {Wire.PaceRequest['fleet']} fleet */
  #wants(fleet) {
    if (this.#held.length > 0) return 'turn'
    if (this.#isInJob) return this.#calls > 0 ? 'ticks' : 'normal'
    const { bot, joined } = this.session
    if (this.#calls > 0 || !joined || !bot.isAlive) return 'join'
    return fleet === 'waiting' ? 'normal' : 'nothing'
  }
}

exports.Turns = Turns
