const { VERSION, namesIn } = require('../data/registry')
const { chunkOfKey } = require('../geometry')
const { frame } = require('../net/frames')

const Column = /** @type {any} */ (require('prismarine-chunk'))(VERSION)

// One column is reused as the writer for all; it is plains throughout.
const writer = new Column()
const plains = namesIn('worldgen/biome').indexOf('plains')
for (const biome of writer.biomes) biome.data.value = plains

/** @type {WeakMap<Uint16Array, unknown>} */
const packed = new WeakMap()

/** @param {Uint16Array} section */
function pack(section) {
  if (!packed.has(section)) {
    const { maxBitsPerBlock } = writer
    const result = new Column.section({ singleValue: section[0], maxBitsPerBlock })
    section.forEach((state, i) => {
      if (state !== section[0]) result.set({ x: i & 15, y: i >> 8, z: (i >> 4) & 15 }, state)
    })
    packed.set(section, result)
  }
  return packed.get(section)
}

/** Call when a section has changed. @param {Uint16Array} section */
const forgetSection = (section) => packed.delete(section)

/** @param {number} key @param {Uint16Array[]} sections */
function chunkFrame(key, sections) {
  const { chunkX, chunkZ } = chunkOfKey(key)
  writer.sections = sections.map(pack)
  return frame('map_chunk', {
    x: chunkX,
    z: chunkZ,
    heightmaps: { type: 'compound', value: {} },
    chunkData: writer.dump(),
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
