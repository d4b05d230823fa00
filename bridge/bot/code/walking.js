// pathfinder's `goto`, with an end: it plans again for ever when a step of its path stalls.

/**
 * @param {import('./step').CodeStep} step
 * @param {object} goal
 * @param {number} seconds
 */
async function walk({ session: { bot }, signal }, goal, seconds) {
  signal.throwIfAborted()
  const timer = setTimeout(() => bot.pathfinder.setGoal(null), seconds * 1000)
  try {
    await bot.pathfinder.goto(goal)
  } finally {
    clearTimeout(timer)
    if (!signal.aborted) bot.pathfinder.setGoal(null)
  }
  signal.throwIfAborted()
}

module.exports = { walk }
