/**
 * Bukkit's throttle: one login for each address in a period, and a refused try restarts the wait.
 * @param {number} periodMs 0 lets everyone in
 * @returns {(address: string) => string | null} gives the refusal, if there is one
 */
function connectionThrottle(periodMs) {
  /** @type {Map<string, number>} */
  const lastTry = new Map()
  return (address) => {
    const now = performance.now()
    const tooSoon = now - (lastTry.get(address) ?? -Infinity) < periodMs
    lastTry.set(address, now)
    return tooSoon ? 'Connection throttled! Please wait before reconnecting.' : null
  }
}

module.exports = { connectionThrottle }
