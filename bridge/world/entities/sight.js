const { Vec3 } = require('vec3')
const { blockOf } = require('../data/blocks')
const { shifted } = require('../geometry')

/**
 * How far along a line it enters a box, from 0 to 1.
 * @param {Box} box @param {Vec3} from @param {Vec3} to @returns {number} Infinity for a miss
 */
function entryInto(box, from, to) {
  const [start, end] = [from.toArray(), to.toArray()]
  let [enters, leaves] = [0, 1]
  for (let axis = 0; axis < 3; axis++) {
    const length = end[axis] - start[axis] || 1e-12
    const [a, b] = [(box[axis] - start[axis]) / length, (box[axis + 3] - start[axis]) / length]
    enters = Math.max(enters, Math.min(a, b))
    leaves = Math.min(leaves, Math.max(a, b))
  }
  return enters < leaves ? enters : Infinity
}

/**
 * Follows a line to the first block that it strikes, or that `alsoStops`.
 * @param {Game} game @param {Vec3} from @param {Vec3} to @param {(block: Block) => boolean} [alsoStops]
 * @returns {{cell: Vec3, before: Vec3, share: number} | null} that block, the cell that the line
 *   came from, and how much of the line lies before the hit
 */
function firstHit({ terrain }, from, to, alsoStops) {
  const [start, span] = [from.toArray(), to.minus(from).toArray()]
  const at = start.map(Math.floor)
  const borders = span.map((length, axis) =>
    length ? (at[axis] + +(length > 0) - start[axis]) / length : Infinity,
  )
  for (let axis = -1, entered = 0; entered < 1; ) {
    const block = blockOf(terrain.get(at[0], at[1], at[2]))
    const stops = alsoStops?.(block)
    if (stops || block.shapes.length > 0) {
      const cell = new Vec3(at[0], at[1], at[2])
      const hits = block.shapes.map((shape) => entryInto(shifted(shape, cell), from, to))
      const share = stops ? entered : Math.min(...hits)
      if (axis >= 0 && share < Infinity) at[axis] -= Math.sign(span[axis])
      if (share < Infinity) return { cell, before: new Vec3(at[0], at[1], at[2]), share }
    }
    entered = Math.min(borders[0], borders[1], borders[2])
    axis = borders.indexOf(entered)
    at[axis] += Math.sign(span[axis])
    borders[axis] += 1 / Math.abs(span[axis])
  }
  return null
}

/** @param {Living} looker @param {Living} other */
const sees = (looker, other) => !firstHit(looker.game, looker.eyes, other.eyes)

module.exports = { entryInto, firstHit, sees }
