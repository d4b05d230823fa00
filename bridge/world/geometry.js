const { Vec3 } = require('vec3')

const MIN_Y = -64
const MAX_Y = 319

/** In the protocol's order. @type {Record<string, Vec3>} */
const FACES = {
  down: new Vec3(0, -1, 0),
  up: new Vec3(0, 1, 0),
  north: new Vec3(0, 0, -1),
  south: new Vec3(0, 0, 1),
  west: new Vec3(-1, 0, 0),
  east: new Vec3(1, 0, 0),
}

/** @type {Record<string, string>} */
const OPPOSITE = {
  down: 'up',
  up: 'down',
  north: 'south',
  south: 'north',
  west: 'east',
  east: 'west',
}

/** Clockwise seen from above, from a yaw of 0. */
const SIDES = ['south', 'west', 'north', 'east']

/** @param {string} side @param {number} quarters clockwise */
const turn = (side, quarters) => SIDES[(SIDES.indexOf(side) + quarters) & 3]

/** @param {number} yaw in degrees */
const sideOfYaw = (yaw) => SIDES[Math.round(yaw / 90) & 3]

/** @param {number} yaw @param {number} pitch both in degrees */
function lookVector(yaw, pitch) {
  const [a, b] = [(yaw * Math.PI) / 180, (pitch * Math.PI) / 180]
  return new Vec3(-Math.sin(a) * Math.cos(b), -Math.sin(b), Math.cos(a) * Math.cos(b))
}

const CHUNK_SPAN = 2 ** 22

/** @param {number} chunkX @param {number} chunkZ */
const chunkKey = (chunkX, chunkZ) => chunkX * CHUNK_SPAN + chunkZ

/** @param {{x: number, z: number}} position */
const chunkKeyAt = ({ x, z }) => chunkKey(Math.floor(x / 16), Math.floor(z / 16))

/** @param {number} key */
function chunkOfKey(key) {
  const chunkX = Math.floor(key / CHUNK_SPAN + 0.5)
  return { chunkX, chunkZ: key - chunkX * CHUNK_SPAN }
}

/** From a packet or a saved world. @param {{x: number, y: number, z: number}} plain */
const toVec3 = ({ x, y, z }) => new Vec3(x, y, z)

/** @param {Vec3} position */
const blockKey = ({ x, y, z }) => `${x},${y},${z}`

/** @param {Box} a @param {Box} b */
const overlaps = (a, b) =>
  a[0] < b[3] && a[3] > b[0] && a[1] < b[4] && a[4] > b[1] && a[2] < b[5] && a[5] > b[2]

/** @param {Box} box @param {{x: number, y: number, z: number}} by @returns {Box} */
const shifted = (box, { x, y, z }) => [
  box[0] + x,
  box[1] + y,
  box[2] + z,
  box[3] + x,
  box[4] + y,
  box[5] + z,
]

/** @param {Box} box @param {number} across @param {number} [up] @returns {Box} */
const grown = (box, across, up = across) => [
  box[0] - across,
  box[1] - up,
  box[2] - across,
  box[3] + across,
  box[4] + up,
  box[5] + across,
]

/** @param {Vec3} point @param {Box} box */
function distanceToBox(point, box) {
  const gaps = point.toArray().map((at, axis) => Math.max(box[axis] - at, at - box[axis + 3], 0))
  return Math.hypot(...gaps)
}

/** Every block position that a box touches. @param {Box} box */
function* cellsIn(box) {
  for (let y = Math.floor(box[1]); y < box[4]; y++) {
    for (let z = Math.floor(box[2]); z < box[5]; z++) {
      for (let x = Math.floor(box[0]); x < box[3]; x++) yield new Vec3(x, y, z)
    }
  }
}

module.exports = {
  MIN_Y,
  MAX_Y,
  FACES,
  OPPOSITE,
  SIDES,
  turn,
  sideOfYaw,
  lookVector,
  chunkKey,
  chunkKeyAt,
  chunkOfKey,
  blockKey,
  toVec3,
  overlaps,
  shifted,
  grown,
  distanceToBox,
  cellsIn,
}
