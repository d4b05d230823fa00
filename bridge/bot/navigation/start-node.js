// The node from which a route starts.
const { HALF_WIDTH } = require('./block-kinds')
const { BODY_HEIGHT, STEP, cellOf, standingHeight } = require('./clearance')
const { nodeAt } = require('./nodes')

/**
 * The nearest middle of a cell that the bot can get to. At an edge, or beside a fence, that is not
 * the one of the cell that it is in.
 * @param {Bot} bot
 * @param {import('./moves').Moves} moves
 */
function startOf({ entity: { position, onGround } }, { terrain }) {
  const feet = onGround ? cellOf(position.y) : Math.floor(position.y + 0.1)
  let [best, least] = [nodeAt(Math.floor(position.x), feet, Math.floor(position.z), feet), Infinity]
  for (const [dx, dz] of [0, 1, -1].flatMap((dx) => [0, 1, -1].map((dz) => [dx, dz]))) {
    const [x, z] = [Math.floor(position.x) + dx, Math.floor(position.z) + dz]
    for (const y of [feet, feet + 1, feet - 1]) {
      const height = standingHeight(terrain, x, y, z)
      if (height === undefined || height > position.y + STEP) continue
      const far =
        Math.hypot(x + 0.5 - position.x, z + 0.5 - position.z) + Math.abs(height - position.y)
      if (far >= least || terrain.at(x, y, z).lava) continue
      if (isBarred(terrain, position, x, Math.max(height, position.y), z)) continue
      best = nodeAt(x, y, z, height)
      least = far
    }
  }
  return best
}

/**
 * Whether something that the body is not touching yet stands between it and the middle of a cell.
 * @param {Terrain} terrain @param {Vec3} position
 * @param {number} x @param {number} height @param {number} z
 */
function isBarred(terrain, position, x, height, z) {
  const isHit = (/** @type {number} */ share) => {
    const atX = position.x + (x + 0.5 - position.x) * share
    const atZ = position.z + (z + 0.5 - position.z) * share
    const [cellX, cellZ] = [Math.floor(atX), Math.floor(atZ)]
    // Half of the width: a corner that only grazes the body is slid past.
    const reach = HALF_WIDTH / 2
    for (let y = Math.floor(height) - 1; y < height + BODY_HEIGHT; y++) {
      for (const box of terrain.at(cellX, y, cellZ).shapes) {
        const meetsX = cellX + box[0] < atX + reach && cellX + box[3] > atX - reach
        const meetsZ = cellZ + box[2] < atZ + reach && cellZ + box[5] > atZ - reach
        if (meetsX && meetsZ && y + box[4] > height + STEP && y + box[1] < height + BODY_HEIGHT)
          return true
      }
    }
    return false
  }
  return !isHit(0) && [0.2, 0.4, 0.6, 0.8].some(isHit)
}

module.exports = { startOf }
