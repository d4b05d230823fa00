const { MAX_Y, MIN_Y, chunkKey, chunkOfKey } = require('../geometry')
const { chunkFrame, forgetSection } = require('./chunk-packet')
const { indexInSection, sectionAt } = require('./sections')

/** The blocks of the world: generated when first asked for, with the changes kept apart. */
class Terrain {
  /** @type {Map<number, {sections: Uint16Array[], biomes?: Uint16Array[], frame: Buffer | null}>} */
  #columns = new Map()
  /** @type {Map<number, Map<number, Uint16Array>>} changed sections, by chunk and then by height */
  edits = new Map()
  /** @type {Map<number, Set<number>>} changes not yet sent, by chunk, as section << 12 | index */
  unsent = new Map()
  /** @type {WeakMap<Uint16Array, string>} sections as last saved, until they change again */
  savedForms = new WeakMap()
  /** @type {(key: number, sections: Uint16Array[]) => Uint16Array[]} a column as players are told it */
  asSent = (_, sections) => sections

  /** @param {TerrainGenerator} generator */
  constructor(generator) {
    this.generator = generator
  }

  /** @param {number} key */
  #column(key) {
    let column = this.#columns.get(key)
    if (!column) {
      const { chunkX, chunkZ } = chunkOfKey(key)
      const edits = this.edits.get(key)
      const sections = this.generator.column(chunkX, chunkZ).map((made, i) => edits?.get(i) ?? made)
      column = { sections, biomes: this.generator.biomes?.(chunkX, chunkZ), frame: null }
      this.#columns.set(key, column)
    }
    return column
  }

  /** @param {number} x @param {number} y @param {number} z @returns {number} a state id */
  get(x, y, z) {
    if (y < MIN_Y || y > MAX_Y) return 0
    return this.#column(chunkKey(x >> 4, z >> 4)).sections[sectionAt(y)][indexInSection(x, y, z)]
  }

  /** @param {number} x @param {number} y @param {number} z @param {number} state */
  set(x, y, z, state) {
    if (y < MIN_Y || y > MAX_Y || this.get(x, y, z) === state) return false
    const key = chunkKey(x >> 4, z >> 4)
    const column = this.#column(key)
    const [height, index] = [sectionAt(y), indexInSection(x, y, z)]
    const edits = this.edits.get(key) ?? new Map()
    if (!edits.has(height)) {
      column.sections[height] = column.sections[height].slice()
      this.edits.set(key, edits.set(height, column.sections[height]))
    }
    const section = column.sections[height]
    section[index] = state
    forgetSection(section)
    this.savedForms.delete(section)
    this.resend(x, y, z)
    return true
  }

  /** Has players told of a block as it is now. @param {number} x @param {number} y @param {number} z */
  resend(x, y, z) {
    const key = chunkKey(x >> 4, z >> 4)
    const change = (sectionAt(y) << 12) | indexInSection(x, y, z)
    this.#column(key).frame = null
    this.unsent.set(key, (this.unsent.get(key) ?? new Set()).add(change))
  }

  /** The column's packet, ready for any socket. @param {number} key */
  frameOf(key) {
    const column = this.#column(key)
    column.frame ??= chunkFrame(key, this.asSent(key, column.sections), column.biomes)
    return column.frame
  }

  /** Frees columns, which can always be made again. @param {(key: number) => boolean} needed */
  evict(needed) {
    for (const key of this.#columns.keys()) if (!needed(key)) this.#columns.delete(key)
  }
}

module.exports = { Terrain }
