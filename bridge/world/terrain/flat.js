const { Vec3 } = require('vec3')
const { stateOf } = require('../data/blocks')
const { MIN_Y } = require('../geometry')
const { toSections } = require('./sections')

/** Each layer, and the height of its top. */
const LAYERS = { bedrock: MIN_Y, stone: 59, dirt: 62, grass_block: 63 }

/** Every column shares the same sections until it is changed. @returns {TerrainGenerator} */
function flat() {
  const blocks = new Uint16Array((LAYERS.grass_block + 1 - MIN_Y) * 256)
  for (const [name, top] of Object.entries(LAYERS).reverse()) {
    blocks.fill(stateOf(name), 0, (top + 1 - MIN_Y) * 256)
  }
  const sections = toSections(blocks)
  return { column: () => sections, spawn: new Vec3(0, LAYERS.grass_block + 1, 0) }
}

module.exports = { flat }
