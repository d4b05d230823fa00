// What can be seen, and touched, from where.
const { eyeHeight: EYE_HEIGHT } = require('../../game-facts.json')

/**
 * @typedef {[number, number][]} Box the lowest and the highest cell on each axis
 * @typedef {{face: number, point: Triple}} Aim
 */

const REACH = 4.5
/** In the protocol's order. @type {Triple[]} */
const FACES = [
  [0, -1, 0],
  [0, 1, 0],
  [0, 0, -1],
  [0, 0, 1],
  [-1, 0, 0],
  [1, 0, 0],
]
/** Where on a face to try: the middle, then near each edge. */
const SPOTS = [
  [0, 0],
  [0.4, 0],
  [-0.4, 0],
  [0, 0.4],
  [0, -0.4],
]

/**
 * @param {Bot} bot
 * @returns {Triple}
 */
function eyeOf({ entity: { position } }) {
  return [position.x, position.y + EYE_HEIGHT, position.z]
}

/**
 * A spot on the block that the eye sees within `range`.
 * @param {View} terrain
 * @param {Triple} eye
 * @param {Triple} cell
 * @param {number} range
 * @returns {Aim | undefined}
 */
function aimAt(terrain, eye, cell, range) {
  if (eye.every((part, axis) => Math.floor(part) === cell[axis])) return { face: 1, point: eye }
  for (const [face, normal] of FACES.entries()) {
    const axis = normal.findIndex(Boolean)
    const plane = cell[axis] + 0.5 + normal[axis] * 0.5
    if ((eye[axis] - plane) * normal[axis] <= 0) continue
    if (terrain.at(cell[0] + normal[0], cell[1] + normal[1], cell[2] + normal[2]).full) continue
    for (const [along, across] of SPOTS) {
      /** @type {Triple} */
      const point = [cell[0] + 0.5, cell[1] + 0.5, cell[2] + 0.5]
      point[axis] = plane + normal[axis] * 0.001
      point[(axis + 1) % 3] += along
      point[(axis + 2) % 3] += across
      if (distance(eye, point) <= range && clearLine(terrain, eye, point)) return { face, point }
    }
  }
  return undefined
}

/**
 * Walks the cells that a line passes through.
 * @param {View} terrain
 * @param {Triple} from
 * @param {Triple} to
 */
function clearLine(terrain, from, to) {
  const cell = /** @type {Triple} */ (from.map(Math.floor))
  const span = to.map((part, axis) => part - from[axis])
  const nextBorder = span.map((length, axis) =>
    length ? (cell[axis] + (length > 0 ? 1 : 0) - from[axis]) / length : Infinity,
  )
  for (let first = true; ; first = false) {
    const kind = terrain.at(cell[0], cell[1], cell[2])
    if (kind.full || (kind.lava && !first) || crosses(kind.shapes, cell, from, to)) return false
    const axis = nextBorder.indexOf(Math.min(...nextBorder))
    if (nextBorder[axis] >= 1) return true
    cell[axis] += Math.sign(span[axis])
    nextBorder[axis] += 1 / Math.abs(span[axis])
  }
}

/**
 * Whether a line passes through one of a block's boxes.
 * @param {number[][]} shapes
 * @param {Triple} cell
 * @param {Triple} from
 * @param {Triple} to
 */
function crosses(shapes, cell, from, to) {
  return shapes.some((box) => {
    let [enters, leaves] = [0, 1]
    for (let axis = 0; axis < 3; axis++) {
      const length = to[axis] - from[axis] || 1e-9
      const low = (cell[axis] + box[axis] - from[axis]) / length
      const high = (cell[axis] + box[axis + 3] - from[axis]) / length
      enters = Math.max(enters, Math.min(low, high))
      leaves = Math.min(leaves, Math.max(low, high))
    }
    return enters < leaves
  })
}

/**
 * @param {Triple} a
 * @param {Triple} b
 */
function distance(a, b) {
  return Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2)
}

/**
 * @param {Triple} cell
 * @returns {Triple}
 */
function centreOf([x, y, z]) {
  return [x + 0.5, y + 0.5, z + 0.5]
}

/**
 * @param {Box} box
 * @param {Triple} cell
 */
function holds(box, cell) {
  return box.every(([low, high], axis) => low <= cell[axis] && cell[axis] <= high)
}

module.exports = {
  EYE_HEIGHT,
  FACES,
  REACH,
  aimAt,
  centreOf,
  clearLine,
  distance,
  eyeOf,
  holds,
}
