// Decides when the game takes its next tick. At the normal rate the wall clock alone does. At any
// other, the world also waits for the clients that follow the tick channel. In lockstep it waits
// for nothing else.
const { randomUUID } = require('node:crypto')
const { CHANNEL, Follower } = require('./follower')

const NORMAL_RATE = 20
const MOST_CATCH_UP_TICKS = 40
/** Also how late a silent client is noticed. */
const PULSE_MS = 500

class Pacer {
  /** Ticks a second. In lockstep, only for clients that wait for something outside the game. */
  rate
  /** In lockstep, the game time at which the world stops. */
  limit = Infinity
  /** Whether the limit is all that keeps the world from its next tick. */
  isAtLimit = false
  /** Tells this run's count of ticks from another's. */
  #timeline = randomUUID()
  /** In the order of their names, which does not depend on who joined first. @type {Follower[]} */
  #followers = []
  #due = performance.now()
  /** @type {NodeJS.Timeout | undefined} */ #timer
  /** @type {NodeJS.Timeout | undefined} */ #pulse
  /** @type {NodeJS.Immediate | undefined} */ #soon
  #isRunning = false

  /** @param {Game} game */
  constructor(game) {
    const { speed } = game.settings
    this.game = game
    this.isLockstep = speed === 'max'
    this.rate = NORMAL_RATE * (speed === 'max' ? 1 : speed)
  }

  /** Over a slow network each tick would take a round trip, so clients follow the rate alone. */
  get #usesChannel() {
    return this.isLockstep || (this.rate !== NORMAL_RATE && this.game.settings.latencyMs === 0)
  }

  start() {
    this.#isRunning = true
    this.#pulse = setInterval(() => {
      for (const one of this.#followers)
        if (one.connection.followsTicks) one.tell({ type: 'alive' })
      this.wake()
    }, PULSE_MS)
    this.wake()
  }

  stop() {
    this.#isRunning = false
    clearInterval(this.#pulse)
    clearTimeout(this.#timer)
  }

  /** @param {number} rate */
  setRate(rate) {
    this.rate = rate
    this.#due = performance.now()
    if (!this.#usesChannel) for (const one of this.#followers.splice(0)) one.release()
    for (const { connection } of this.game.players) this.offerChannel(connection)
    this.wake()
  }

  /** @param {boolean} isOn */
  setLockstep(isOn) {
    if (isOn === this.isLockstep) return
    for (const one of this.#followers.splice(0)) one.release()
    Object.assign(this, { isLockstep: isOn, limit: Infinity, isAtLimit: false })
    this.#timeline = randomUUID()
    this.setRate(this.rate)
  }

  /** @param {number} gameTime */
  setLimit(gameTime) {
    this.limit = gameTime
    this.isAtLimit = false
    this.wake()
  }

  /** @param {Connection} connection */
  offerChannel(connection) {
    if (!this.#usesChannel || this.#followerOf(connection)) return
    const follower = new Follower(connection)
    this.#followers.push(follower)
    this.#followers.sort((a, b) => (a.connection.name < b.connection.name ? -1 : 1))
    if (this.isLockstep) {
      connection.onWrite = () => {
        follower.hasNews = true
        this.wake()
      }
    }
    this.#step(follower)
  }

  /** @param {Connection} connection */
  remove(connection) {
    this.#followers = this.#followers.filter((one) => one.connection !== connection)
    this.wake()
  }

  /**
   * @param {Connection} connection @param {string} name @param {any} packet
   * @param {() => void} handle what the game does with it
   */
  receive(connection, name, packet, handle) {
    const follower = this.#followerOf(connection)
    if (follower && name === 'custom_payload' && packet.channel === CHANNEL) {
      follower.hear(packet.data)
      this.wake()
    } else if (this.isLockstep && follower && connection.followsTicks) follower.buffer(handle)
    else handle()
  }

  /** Looks again whether the game can go on, once all waiting input has been read. */
  wake() {
    this.#soon ??= setImmediate(() => {
      this.#soon = undefined
      if (!this.#isRunning || this.#followers.some((one) => one.isAwaited)) return
      if (this.isLockstep) this.#advanceInLockstep()
      else this.#tickWhenDue()
    })
  }

  #advanceInLockstep() {
    const { game } = this
    for (const one of this.#followers) one.handleBuffered()
    const ready = this.#followers.filter((one) => one.isReady)
    const withNews = ready.filter((one) => one.hasNews)
    for (const one of withNews) this.#step(one)
    if (withNews.length > 0) return
    const isHeld = ready.some((one) => one.holds)
    // One worker decides at a time, since they share claims and knowledge. A job that a policy is
    // still choosing may be the first in that order.
    const next = !isHeld && ready.find((one) => one.wants === 'turn')
    if (next) return this.#step(next, { turn: true })
    const wants = new Set(ready.map((one) => one.wants))
    const mayRun = !isHeld && game.gameTime < this.limit
    if (game.stepsLeft > 0 || (mayRun && wants.has('ticks'))) this.#tick()
    // Frozen, so that the order in which bots join leaves no trace in the world.
    else if (wants.has('join')) this.#tick({ frozen: true })
    else if (mayRun && wants.has('normal')) this.#tickWhenDue()
    else if (!isHeld && (wants.has('ticks') || wants.has('normal'))) {
      this.isAtLimit = true
      game.emit('paced')
    }
  }

  /** Missed ticks are made up, since a client that follows the rate times its digging by the clock. */
  #tickWhenDue() {
    const [now, tickMs] = [performance.now(), 1000 / this.rate]
    clearTimeout(this.#timer)
    // A timer cannot wait for less than a millisecond.
    if (this.#due - now >= 1) {
      this.#timer = setTimeout(() => this.wake(), this.#due - now)
      return
    }
    const mostBehind = this.isLockstep ? 0 : MOST_CATCH_UP_TICKS * tickMs
    this.#due = Math.max(this.#due, now - mostBehind) + tickMs
    this.#tick()
  }

  /** @param {{frozen?: boolean}} [options] */
  #tick(options) {
    this.game.tick(options)
    this.game.emit('paced')
    for (const one of this.#followers) if (one.isReady) this.#step(one, { tick: true })
    this.wake()
  }

  /** @param {Follower} follower @param {{tick?: boolean, turn?: boolean}} [details] */
  #step(follower, { tick = false, turn = this.#followers.length === 1 } = {}) {
    const { isLockstep: lockstep, game } = this
    const time = lockstep ? game.gameTime : game.ticks
    follower.step({ tick, turn, lockstep, timeline: this.#timeline, time })
  }

  /** @param {Connection} connection */
  #followerOf(connection) {
    return this.#followers.find((one) => one.connection === connection)
  }
}

exports.Pacer = Pacer
