// The bridge's game time, in milliseconds: a tick is 50, however long it takes. It runs by the
// wall clock at the server's rate, or is driven by the practice world, tick by tick.
const { EventEmitter } = require('node:events')

const TICK_MS = 50
/** So that a time of 0 always means long ago. */
const START_MS = 1e9
/** mineflayer makes up for at most four ticks at a time. */
const DOZE_MS = 3.5 * TICK_MS

/** @param {number} ms */
const inWholeTicks = (ms) => Math.ceil(ms / TICK_MS - 1e-6) * TICK_MS

class GameTimer {
  /** @type {NodeJS.Timeout | undefined} */
  #wallTimer
  due = 0

  /** @param {number} ms @param {() => void} ring @param {boolean} repeats */
  constructor(ms, ring, repeats) {
    this.ms = ms
    this.ring = ring
    this.repeats = repeats
    this.refresh()
  }

  refresh() {
    this.due = clock.now() + this.ms
    clock.timers.add(this)
    return this.arm()
  }

  arm() {
    clearTimeout(this.#wallTimer)
    const ms = Math.max(this.due - clock.now(), this.repeats && clock.isDozing ? DOZE_MS : 0)
    if (clock.isDriven) this.due = inWholeTicks(this.due)
    else this.#wallTimer = setTimeout(() => this.fire(), ms / clock.speed)
    return this
  }

  fire() {
    if (this.repeats) this.refresh()
    else this.clear()
    this.ring()
  }

  /** As on Node's own timers, for a code step. The bridge never ends for lack of them. */
  unref() {
    return this
  }

  clear() {
    clearTimeout(this.#wallTimer)
    clock.timers.delete(this)
  }
}

/** Emits `step` whenever the world that drives it has said something. */
class GameClock extends EventEmitter {
  /** Times the normal rate, as the server has announced it. */
  speed = 1
  isDriven = false
  /** When the world last began to drive it. */
  drivenSince = 0
  /** Timers that repeat ring less often. Waking the process is most of what an idle bot costs. */
  isDozing = false
  /** Oldest first, which is also the order in which those of one tick ring. @type {Set<GameTimer>} */
  timers = new Set()
  #time = START_MS
  #wallTime = performance.now()

  now() {
    if (this.isDriven) return this.#time
    return this.#time + (performance.now() - this.#wallTime) * this.speed
  }

  /**
   * How long to wait for the server. One that ticks fast answers no sooner over the network.
   * @param {number} ms at the normal rate
   */
  patience(ms) {
    return this.isDriven ? ms : ms * Math.max(1, this.speed)
  }

  /** @param {{speed?: number, isDriven?: boolean}} changes */
  set({ speed = this.speed, isDriven = this.isDriven }) {
    if (speed === this.speed && isDriven === this.isDriven) return
    this.#time = isDriven ? inWholeTicks(this.now()) : this.now()
    this.#wallTime = performance.now()
    if (isDriven && !this.isDriven) this.drivenSince = this.#time
    Object.assign(this, { speed, isDriven })
    for (const timer of this.timers) timer.arm()
  }

  /** Makes up for the ticks that dozing has put off. */
  wake() {
    if (!this.isDozing) return
    this.isDozing = false
    if (!this.isDriven) for (const timer of [...this.timers]) if (timer.repeats) timer.fire()
  }

  tick() {
    this.#time += TICK_MS
    for (const timer of [...this.timers]) {
      if (timer.due <= this.#time && this.timers.has(timer)) timer.fire()
    }
  }

  /** @param {number} ms @param {() => void} ring */
  after(ms, ring) {
    return new GameTimer(ms, ring, false)
  }

  /** @param {number} ms @param {() => void} ring */
  every(ms, ring) {
    return new GameTimer(ms, ring, true)
  }
}

const clock = new GameClock().setMaxListeners(0)

exports.GameTimer = GameTimer
exports.TICK_MS = TICK_MS
exports.clock = clock
