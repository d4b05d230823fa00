// Where a route may end when a block is to be placed.
const { leanFor } = require('../interaction/sneak-edge')
const { estimate } = require('./heuristic')
const { canJumpAt, canMake, clicksFor } = require('../interaction/placement-clicks')
const { REACH, centreOf, distance } = require('../sensing/sight')

/** A walk ends up to this far from the middle of its last cell. */
const SLACK = 0.15
const CORNERS = [-SLACK, SLACK].flatMap((dx) => [-SLACK, SLACK].map((dz) => [dx, dz]))
/** From the feet to the middle of the cell: the arm, the eye's height, and the far side of a support. */
const FARTHEST = REACH + 3.5

/**
 * Where the block can be placed: from anywhere that a walk may end, or from over the cell's edge.
 * @param {import('./moves').Moves} moves
 * @param {Wire.PlaceGoal} goal
 * @returns {import('./goals').Goal}
 */
function placementGoal(moves, { cell, choices }) {
  const { terrain } = moves
  const clicks = clicksFor(terrain, { cell, choices })
  const centre = centreOf(cell)
  /** @type {(feet: Triple, jumping: boolean) => boolean} */
  const sees = (feet, jumping) =>
    clicks.some((click) => canMake(terrain, { feet, range: REACH, jumping }, click))
  /** @param {Triple} feet */
  const servesAt = (feet) => sees(feet, false) || (canJumpAt(terrain, feet) && sees(feet, true))
  return {
    heuristic: estimate([centre], REACH),
    isEnd({ x, y, z }) {
      if (distance([x + 0.5, y, z + 0.5], centre) > FARTHEST) return false
      const height = moves.restingHeight(x, y, z) ?? y
      return (
        CORNERS.every(([dx, dz]) => servesAt([x + 0.5 + dx, height, z + 0.5 + dz])) ||
        Boolean(leanFor(terrain, [x + 0.5, height, z + 0.5], clicks))
      )
    },
  }
}

module.exports = { placementGoal }
