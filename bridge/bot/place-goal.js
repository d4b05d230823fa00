// Where a route may end when a block is to be placed.
const { estimate } = require('./estimate')
const { supportFor } = require('./place')
const { EYE_HEIGHT, REACH, centreOf } = require('./sight')

/** A walk ends up to this far from the middle of its last cell. */
const SLACK = 0.15

/**
 * Where a block can be placed into `cell`: the body is outside it, and sees a support.
 * @param {import('./moves').Moves} moves
 * @param {{cell: import('./session').Triple}} spec
 * @returns {import('./goals').Goal}
 */
function placementGoal(moves, { cell }) {
  return {
    heuristic: estimate([centreOf(cell)], REACH),
    isEnd({ x, y, z }) {
      if (x === cell[0] && z === cell[2] && cell[1] >= y && cell[1] <= y + 1) return false
      const height = (moves.restingHeight(x, y, z) ?? y) + EYE_HEIGHT
      return Boolean(supportFor(moves.terrain, [x + 0.5, height, z + 0.5], cell, REACH - 2 * SLACK))
    },
  }
}

module.exports = { placementGoal }
