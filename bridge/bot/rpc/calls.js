// Every call can be aborted. A call belongs to a scope, which is one job, and scopes only count up.
// Stopping a scope also refuses its later calls and never touches the next scope's, so an abort
// that arrives early or late cannot hit the wrong job.

/** Why a call ended before it was done. */
class CallError extends Error {
  /**
   * @param {Wire.ErrorCode} code
   * @param {string} message
   * @param {Wire.Death | null} [death]
   */
  constructor(code, message, death = null) {
    super(message)
    this.code = code
    this.death = death
  }
}

/** The scope of tidying up, which no abort reaches. */
const UNSTOPPABLE = 0

class RunningCalls {
  /** @type {Set<{scope: number, guarded: boolean, controller: AbortController}>} */
  #running = new Set()
  /** @type {{through: number, reason: CallError} | undefined} */
  #stopped
  #latest = UNSTOPPABLE

  /**
   * @template T
   * @param {number} scope
   * @param {boolean} guarded whether danger to the bot interrupts the call
   * @param {(signal: AbortSignal) => Promise<T> | T} work
   */
  async run(scope, guarded, work) {
    if (scope !== UNSTOPPABLE && this.#stopped && scope <= this.#stopped.through) {
      throw this.#stopped.reason
    }
    this.#latest = Math.max(this.#latest, scope)
    const call = { scope, guarded, controller: new AbortController() }
    this.#running.add(call)
    try {
      return await work(call.controller.signal)
    } catch (error) {
      throw call.controller.signal.reason ?? error
    } finally {
      this.#running.delete(call)
    }
  }

  /**
   * @param {CallError} reason
   * @param {number} [through] the last scope to stop; left out, the latest one seen
   */
  stop(reason, through = this.#latest) {
    if (through > (this.#stopped?.through ?? UNSTOPPABLE)) this.#stopped = { through, reason }
    for (const { scope, controller } of this.#running) {
      if (scope !== UNSTOPPABLE && scope <= through) controller.abort(reason)
    }
  }

  /**
   * Ends the guarded calls, and leaves their scope open.
   * @param {CallError} reason
   */
  interrupt(reason) {
    for (const { guarded, controller } of this.#running) if (guarded) controller.abort(reason)
  }
}

exports.RunningCalls = RunningCalls
exports.CallError = CallError
