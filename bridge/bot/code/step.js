// One code step: from its start to whichever comes first of its end, a throw, its deadline and an
// abort. Nothing of it outlives it: its timers, listeners and loops all end with it.
const { once } = require('node:events')
const { sceneOf } = require('../sensing/scene')
const { clock } = require('../time/clock')
const { TICK_MS, pause, until } = require('../waiting')
const { LOOP, OVER } = require('./guards')
const { scopeOf } = require('./scope')
const { blame, runSource } = require('./source')

/** The worker takes a bridge that is silent for 12 s for dead, and its poll may be 2 s old. */
const LONGEST_BUSY_MS = 7000
const MOST_EVENTS = 500
const STACK_DEPTH = 100

class DeadlineError extends Error {
  name = 'Deadline'
}

/** @type {CodeStep | undefined} */
let running

// What a step has left pending fails once the step is over, and must not end the process.
process.on('unhandledRejection', (error) => {
  if (running) running.fail(error)
  else console.error(`After a code step: ${/** @type {any} */ (error)?.message}`)
})

class CodeStep {
  /** @type {[string, object][]} */
  events = []
  leftOut = 0
  /** @type {Wire.OpenedChest[]} */
  chests = []
  /** Where the code placed blocks that may be given back. @type {Wire.Position[]} */
  stations = []
  hasSentCommands = false
  /** @type {Wire.CodeFault | null} */
  error = null
  #over = new AbortController()
  /** Aborted when the step is over. */
  signal = this.#over.signal
  /** @type {Set<() => void>} */
  #undo = new Set()
  #yieldedAt = performance.now()

  /**
   * @param {Session} session
   * @param {Wire.RunCodeRequest} request
   */
  constructor(session, request) {
    this.session = session
    this.request = request
    this.scene = sceneOf(session)
    this.deadline = clock.now() + request.seconds * 1000
  }

  async run() {
    const ended = once(this.signal, 'abort')
    this.scene.ticks = 0
    const pulse = setInterval(() => {
      this.#yieldedAt = performance.now()
    }, TICK_MS)
    const alarm = clock.after(this.deadline - clock.now(), () => this.fail(this.#overdue()))
    try {
      const scope = {
        ...scopeOf(this),
        [LOOP]: () => this.#isOver() && this.signal.throwIfAborted(),
        [OVER]: () => this.#isOver(),
      }
      this.#yieldedAt = performance.now()
      await Promise.race([runSource(this.request, scope), ended])
    } catch (error) {
      this.fail(error)
    }
    clearInterval(pulse)
    alarm.clear()
    this.#end()
    for (const undo of this.#undo) undo()
  }

  /** The first failure counts. @param {unknown} error */
  fail(error) {
    if (this.signal.aborted) return
    this.#end()
    this.error = { ...blame(this.request, error), overdue: error instanceof DeadlineError }
    this.events.push(['onError', { onError: this.error.text, ...this.scene.describe() }])
  }

  /**
   * @param {'onChat' | 'onSave'} type
   * @param {unknown} text
   */
  record(type, text) {
    if (this.events.length >= MOST_EVENTS) {
      this.leftOut++
      return
    }
    const told = String(text).slice(0, 4000).toWellFormed()
    this.events.push([type, { [type]: told, ...this.scene.describe() }])
  }

  /** @param {() => void} undo runs when the step is over */
  atEnd(undo) {
    this.#undo.add(undo)
  }

  #end() {
    this.#over.abort(new Error('The step is over.'))
  }

  #isOver() {
    if (this.signal.aborted) return true
    if (clock.now() > this.deadline) this.fail(this.#overdue())
    else if (performance.now() - this.#yieldedAt > LONGEST_BUSY_MS) {
      const seconds = LONGEST_BUSY_MS / 1000
      this.fail(new DeadlineError(`The code ran for ${seconds} s without waiting for the game.`))
    }
    return this.signal.aborted
  }

  #overdue() {
    const seconds = Number(this.request.seconds.toFixed(1))
    return new DeadlineError(`The code was not done within ${seconds} s.`)
  }
}

/** @type {AsyncHandler<'runCode'>} */
async function runCode(session, request, signal) {
  const { bot, chunks } = session
  await until(() => bot.isAlive, 10_000, signal)
  await chunks.waitUntilLoaded(32, signal)
  const step = new CodeStep(session, request)
  const onAbort = () => step.fail(signal.reason.message)
  const depth = Error.stackTraceLimit
  running = step
  Error.stackTraceLimit = STACK_DEPTH
  signal.addEventListener('abort', onAbort)
  process.setUncaughtExceptionCaptureCallback((error) => step.fail(error))
  try {
    await step.run()
    if (!signal.aborted) await settle(step, request.wait_ticks, signal).catch(() => {})
  } finally {
    process.setUncaughtExceptionCaptureCallback(null)
    signal.removeEventListener('abort', onAbort)
    Error.stackTraceLimit = depth
    running = undefined
  }
  const { events, leftOut, chests, stations, error } = step
  return { events, left_out: leftOut, chests, stations, error }
}

/**
 * @param {CodeStep} step
 * @param {number} ticks
 * @param {AbortSignal} signal
 */
async function settle({ session: { bot, windows }, hasSentCommands }, ticks, signal) {
  // A server runs commands in its next tick.
  if (hasSentCommands && ticks) await pause(2 * TICK_MS, signal)
  await windows.synchronise(signal)
  await until(() => bot.entity.onGround || bot.entity.isInWater, ticks * TICK_MS, signal)
}

exports.CodeStep = CodeStep
exports.runCode = runCode
