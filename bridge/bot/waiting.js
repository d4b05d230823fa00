// Waits in game time that always end, and that leave no listener behind.
const { TICK_MS, clock } = require('./time/clock')

const GRACE_MS = 750
const FROZEN_MS = 5000

/**
 * @param {number} ms
 * @param {AbortSignal} signal
 */
async function pause(ms, signal) {
  await watch(clock, 'step', { ms, signal, exact: true }, () => undefined)
}

/**
 * Resolves with the first answer of `judge` that is not undefined, or with undefined after `ms`.
 * `judge` runs inside the event, so it sees every one of a burst.
 * @template [T=true]
 * @param {any} emitter
 * @param {string} event
 * @param {{ms: number, signal: AbortSignal, sliding?: boolean, exact?: boolean}} limits
 *   with `sliding`, each event starts the time anew; unless `exact`, a fast server gets more ticks
 * @param {(...values: any[]) => T | undefined} [judge] left out, the first event gives true
 * @returns {Promise<T | undefined>}
 */
function watch(emitter, event, { ms, signal, sliding, exact }, judge) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted()
    const giveUp = () => end(() => resolve(undefined))
    // After a stall, timers run before waiting packets are read. Those get their turn first.
    const timer = clock.after(exact ? ms : clock.patience(ms), () =>
      clock.isDriven ? giveUp() : setImmediate(giveUp),
    )
    const onAbort = () => end(() => reject(signal.reason))
    /** @param {any[]} values */
    function onEvent(...values) {
      if (sliding) timer.refresh()
      try {
        const answer = judge ? judge(...values) : /** @type {T} */ (true)
        if (answer !== undefined) end(() => resolve(answer))
      } catch (error) {
        end(() => reject(error))
      }
    }
    /** @param {() => void} settle */
    function end(settle) {
      timer.clear()
      emitter.off(event, onEvent)
      signal.removeEventListener('abort', onAbort)
      settle()
    }
    emitter.on(event, onEvent)
    signal.addEventListener('abort', onAbort)
  })
}

/**
 * Runs `steer` at each physics tick until it answers, then lets go of the controls.
 * @template T
 * @param {Bot} bot
 * @param {AbortSignal} signal
 * @param {() => T | undefined} steer
 */
async function eachTick(bot, signal, steer) {
  try {
    return await watch(bot, 'physicsTick', { ms: FROZEN_MS, signal, sliding: true }, () => {
      const answer = steer()
      // Here too, since more ticks may run before the promise is seen to be settled.
      if (answer !== undefined) bot.clearControlStates()
      return answer
    })
  } finally {
    bot.clearControlStates()
  }
}

/**
 * @param {() => boolean} holds
 * @param {number} ms
 * @param {AbortSignal} signal
 */
async function until(holds, ms, signal) {
  const deadline = clock.now() + clock.patience(ms)
  while (!holds()) {
    if (clock.now() >= deadline) return false
    await watch(clock, 'step', { ms: TICK_MS / 4, signal, exact: true })
  }
  return true
}

/**
 * For an act that has been sent: its answer is worth a moment more, or it would go uncounted.
 * @param {AbortSignal} signal
 * @param {number} [roundTripMs]
 */
function withGrace(signal, roundTripMs = 0) {
  const graced = new AbortController()
  const abortSoon = () =>
    clock.after(clock.patience(GRACE_MS) + roundTripMs, () => graced.abort(signal.reason))
  signal.throwIfAborted()
  signal.addEventListener('abort', abortSoon, { once: true })
  return graced.signal
}

module.exports = { FROZEN_MS, TICK_MS, withGrace, eachTick, pause, until, watch }
