/** @import { Chunk } from './chunk' */
const { chunkKey } = require('../geometry')
const { warn } = require('../notices')
const { WALL, decodeChunk, isFinished } = require('./chunk')
const { UPGRADE } = require('./errors')
const { CUT_SHORT, listChunks, readChunk, regionFile, regionOf } = require('./region')

/** The terrain keeps the columns in use. These only spare reading one twice in a row. */
const CACHED_CHUNKS = 128

/** The chunks of one region folder. What is missing or cannot be read is a wall, never an error. */
class ChunkSource {
  /** @type {Map<number, Chunk>} */ #cache = new Map()
  /** @type {string | null} the first damage that was met */ damage = null
  hasOldChunks = false

  /** @param {string} folder */
  constructor(folder) {
    this.folder = folder
  }

  /** @param {Coordinates} at @returns {Chunk} */
  chunk(at) {
    const key = chunkKey(at.x, at.z)
    const chunk = this.#cache.get(key) ?? this.#load(at)
    this.#cache.set(key, chunk)
    const [oldest] = this.#cache.keys()
    if (this.#cache.size > CACHED_CHUNKS) this.#cache.delete(oldest)
    return chunk
  }

  /** @param {Coordinates} at */
  hasLand(at) {
    return this.chunk(at) !== WALL
  }

  /** The chunks that a region's table lists. @param {Coordinates} region @returns {Coordinates[]} */
  listedIn(region) {
    try {
      const chunks = listChunks(this.folder, region)
      if (chunks.some(({ lost }) => lost)) this.#reportDamage(region, new Error(CUT_SHORT))
      return chunks.filter(({ lost }) => !lost)
    } catch (error) {
      this.#reportDamage(region, error)
      return []
    }
  }

  /** @param {Coordinates} at */
  #load(at) {
    let tag
    try {
      tag = readChunk(this.folder, at)
      if (tag?.Level) this.#reportOldChunk()
      return tag && !tag.Level && isFinished(tag) ? decodeChunk(tag) : WALL
    } catch (error) {
      this.#reportDamage(regionOf(at), tag ? new Error("a chunk's blocks make no sense") : error)
      return WALL
    }
  }

  #reportOldChunk() {
    this.hasOldChunks = true
    warn(`Parts of the save were last played before 1.18, and are walls here. ${UPGRADE}.`)
  }

  /** @param {Coordinates} region @param {any} error */
  #reportDamage(region, error) {
    const file = regionFile(this.folder, region)
    const damage = `The region file ${file} is damaged or unreadable: ${error.message}. Restore it from a backup, or copy the save again while the game is closed.`
    this.damage ??= damage
    warn(`${damage} Until then, the chunks that cannot be read are walls.`, file)
  }
}

exports.ChunkSource = ChunkSource
