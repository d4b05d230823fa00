const { opacityOf } = require('../data/light')
const { MAX_Y, MIN_Y, chunkKey, chunkOfKey } = require('../geometry')
const { chunkFrame, forgetSection } = require('./chunk-packet')
const { EMPTY_SECTION, indexInSection, sectionAt } = require('./sections')

/**
 * @typedef {object} Column
 * @property {Uint16Array[]} sections
 * @property {Uint16Array[]} [biomes]
 * @property {Buffer | null} frame
 * @property {Int16Array} [roofs] for each pillar, once it has been asked for
 */

const UNKNOWN_ROOF = 32767

/** The blocks of the world: generated when first asked for, with the changes kept apart. */
class Terrain {
  /** @type {Map<number, Column>} */
  #columns = new Map()
  /** @type {Column | undefined} most reads are beside the one before */ #last
  #lastKey = 0
  /** Counts the changes, so that what was worked out from the blocks can be kept until the next. */
  revision = 0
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
    if (this.#last && key === this.#lastKey) return this.#last
    let column = this.#columns.get(key)
    if (!column) {
      const { chunkX, chunkZ } = chunkOfKey(key)
      const edits = this.edits.get(key)
      const sections = this.generator.column(chunkX, chunkZ).map((made, i) => edits?.get(i) ?? made)
      column = { sections, biomes: this.generator.biomes?.(chunkX, chunkZ), frame: null }
      this.#columns.set(key, column)
    }
    this.#last = column
    this.#lastKey = key
    return column
  }

  /** @param {number} key */
  sectionsOf(key) {
    return this.#column(key).sections
  }

  /** @param {number} x @param {number} y @param {number} z @returns {number | undefined} its id */
  biomeAt(x, y, z) {
    const cube = (((y & 15) >> 2) << 4) | (((z & 15) >> 2) << 2) | ((x & 15) >> 2)
    return this.#column(chunkKey(x >> 4, z >> 4)).biomes?.[sectionAt(y)]?.[cube]
  }

  /** The y of the highest block that dims the sky. @param {number} x @param {number} z */
  roofAt(x, z) {
    const column = this.#column(chunkKey(x >> 4, z >> 4))
    column.roofs ??= new Int16Array(256).fill(UNKNOWN_ROOF)
    const pillar = indexInSection(x, 0, z)
    if (column.roofs[pillar] === UNKNOWN_ROOF) {
      let y = MIN_Y + 16 * column.sections.findLastIndex((one) => one !== EMPTY_SECTION) + 15
      while (y >= MIN_Y && !opacityOf(column.sections[sectionAt(y)][indexInSection(x, y, z)])) y--
      column.roofs[pillar] = y
    }
    return column.roofs[pillar]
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
    this.revision++
    if (column.roofs) column.roofs[index & 255] = UNKNOWN_ROOF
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
    this.#last = undefined
    for (const key of this.#columns.keys()) if (!needed(key)) this.#columns.delete(key)
  }
}

module.exports = { Terrain }
