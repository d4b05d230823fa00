// Paper's check of a move, as of 1.21.11. Mojang's server shrinks the player's box a little first.
// Paper does not, and against a full block it allows no overlap at all.

const { cellsIn, grown, overlaps, shifted } = require('../../geometry')

const EPSILON = 1e-7

/**
 * The game keeps sizes as 32-bit floats, which makes half a width of 0.6 about 0.30000001.
 * @param {Player} player @param {Vec3} position @returns {Box}
 */
function serverBox({ width, height }, { x, y, z }) {
  const half = Math.fround(width) / 2
  return [x - half, y, z - half, x + half, y + Math.fround(height), z + half]
}

/** @param {Player} player @param {Vec3} target */
function hasNewCollision(player, target) {
  const before = grown(serverBox(player, player.position), -EPSILON)
  const exact = serverBox(player, target)
  const lenient = grown(exact, -EPSILON)
  // Fences and walls reach half a block into the cell above them.
  for (const cell of cellsIn(exact.with(1, exact[1] - 0.5))) {
    const { shapes, isCube } = player.game.block(cell)
    const parts = shapes.map((shape) => shifted(shape, cell))
    const touched = (/** @type {Box} */ box) => parts.some((part) => overlaps(part, box))
    if (touched(isCube ? exact : lenient) && !touched(before)) return true
  }
  return false
}

module.exports = { hasNewCollision }
