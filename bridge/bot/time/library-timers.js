// Puts mineflayer's physics, digging and waits on the game clock. They have no setting for it, so
// these names are declared at the top of their files. Require this before them.
const Module = /** @type {any} */ (require('node:module'))
const { GameTimer, clock } = require('./clock')

/** The other files time the network, or a search's share of the processor. */
const PLAYING = new RegExp(
  `/(${[
    'mineflayer/lib/promise_utils',
    'mineflayer/lib/plugins/(physics|digging|bed|creative|place_entity)',
    'mineflayer-pathfinder/(index|lib/goto)',
  ].join('|')})\\.js$`,
)

/** @param {boolean} repeats */
const starting =
  (repeats) =>
  (/** @type {Function} */ ring, ms = 0, /** @type {unknown[]} */ ...values) =>
    new GameTimer(Number(ms) || 0, () => ring(...values), repeats)

/** @param {any} timer */
const clear = (timer) => (timer instanceof GameTimer ? timer.clear() : clearTimeout(timer))

const timers = {
  setTimeout: starting(false),
  setInterval: starting(true),
  clearTimeout: clear,
  clearInterval: clear,
}

class GameDate extends Date {
  static now = () => clock.now()
}

let [lastRead, skippedMs] = [Infinity, 0]

/**
 * Leaves out the time just before the world took the clock over. The physics would make up for
 * it with extra ticks, and how long a login takes depends on the machine.
 */
function physicsTime() {
  if (lastRead < clock.drivenSince) skippedMs += clock.drivenSince - lastRead - 1
  lastRead = clock.now()
  return lastRead - skippedMs
}

const compile = Module.prototype._compile
Module.prototype._compile = function (
  /** @type {string} */ source,
  /** @type {string} */ file,
  /** @type {unknown[]} */ ...rest
) {
  if (!PLAYING.test(file.replaceAll('\\', '/'))) return compile.call(this, source, file, ...rest)
  const ours = `require(${JSON.stringify(__filename)})`
  const names = `const { ${Object.keys(timers)} } = ${ours}.timers, Date = ${ours}.GameDate;`
  return compile.call(this, names + source.replace("require('perf_hooks')", ours), file, ...rest)
}

module.exports = { GameDate, performance: { now: physicsTime }, timers }
