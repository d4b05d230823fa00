// The route search's estimate of what is left.

/** With more targets than this, an estimate costs more than it saves. */
const MOST_ESTIMATED = 48

/**
 * The fewest steps to the nearest of some points, less the `range` at which they are reached.
 * @param {Triple[]} points
 * @param {number} range
 * @returns {import('./goals').Goal['heuristic']}
 */
function estimate(points, range) {
  if (points.length > MOST_ESTIMATED) return () => 0
  return (node) => {
    let least = Infinity
    for (const [x, y, z] of points) {
      const [dx, dz] = [Math.abs(x - node.x - 0.5), Math.abs(z - node.z - 0.5)]
      const across = Math.max(dx, dz) + (Math.SQRT2 - 1) * Math.min(dx, dz)
      const up = Math.abs(y - node.y)
      least = Math.min(least, Math.max(across, up) + 0.2 * Math.min(across, up))
    }
    return Math.max(0, least - range)
  }
}

module.exports = { estimate }
