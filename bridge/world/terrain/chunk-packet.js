const { STATE_COUNT, namesIn } = require('../data/registry')
const { chunkOfKey } = require('../geometry')
const { frame } = require('../net/frames')
const { encodePaletted } = require('./paletted')

/** @param {number} count */
const bitsFor = (count) => Math.ceil(Math.log2(count))

const BIOME_NAMES = namesIn('worldgen/biome')
const BLOCKS = { minBits: 4, maxBits: 8, directBits: bitsFor(STATE_COUNT) }
const BIOMES = { minBits: 1, maxBits: 3, directBits: bitsFor(BIOME_NAMES.length) }
const PLAINS = encodePaletted(Uint16Array.of(BIOME_NAMES.indexOf('plains')), BIOMES)

/** @type {WeakMap<Uint16Array, Buffer>} */
const packed = new WeakMap()

/** How many blocks are not air, and then the blocks. @param {Uint16Array} section */
function pack(section) {
  let bytes = packed.get(section)
  if (!bytes) {
    let filled = 0
    for (let i = 0; i < section.length; i++) if (section[i]) filled++
    bytes = Buffer.concat([Buffer.of(filled >> 8, filled & 255), encodePaletted(section, BLOCKS)])
    packed.set(section, bytes)
  }
  return bytes
}

/** Call when a section has changed. @param {Uint16Array} section */
const forgetSection = (section) => packed.delete(section)

/** @param {number} key @param {Uint16Array[]} sections @param {Uint16Array[]} [biomes] */
function chunkFrame(key, sections, biomes) {
  const { chunkX, chunkZ } = chunkOfKey(key)
  const parts = sections.flatMap((section, i) => [
    pack(section),
    biomes ? encodePaletted(biomes[i], BIOMES) : PLAINS,
  ])
  return frame('map_chunk', {
    x: chunkX,
    z: chunkZ,
    heightmaps: { type: 'compound', value: {} },
    chunkData: Buffer.concat(parts),
    blockEntities: [],
    skyLightMask: [],
    blockLightMask: [],
    emptySkyLightMask: [],
    emptyBlockLightMask: [],
    skyLight: [],
    blockLight: [],
  })
}

module.exports = { chunkFrame, forgetSection }
