// The known terrain, kept up to date and painted at one pixel a block.
import { callApi } from './api.js'
import { colourOf } from './colours.js'

/**
 * @typedef {{palette: string[], blocks: Uint8Array, floor: number, heights: Uint8Array}} Chunk
 * @typedef {{dimension: string, x: number, z: number, canvas: OffscreenCanvas}} Sheet
 */

/** Blocks along a sheet's side. Thousands of chunks then take few strokes to draw. */
export const SHEET = 256

export class Terrain {
  /** @type {Map<string, Sheet>} */
  sheets = new Map()
  /** @type {Map<string, Chunk>} */
  #chunks = new Map()
  #revision = 0
  /** The server's latest revision. Only another world makes it fall. */
  #announced = 0
  #isLoading = false

  /**
   * @param {number} revision the server's
   * @param {() => void} onPainted
   */
  async catchUp(revision, onPainted) {
    if (revision < this.#announced) this.forget()
    this.#announced = revision
    if (this.#isLoading) return
    this.#isLoading = true
    try {
      while (this.#revision < revision) {
        const page = await callApi(`map/tiles?after=${this.#revision}`)
        if (!page.tiles.length) break
        for (const tile of page.tiles) this.#add(tile)
        this.#revision = page.revision
        onPainted()
      }
    } catch {
      // The next round tries again, and the page says so if the fleet is lost.
    } finally {
      this.#isLoading = false
    }
  }

  /** After a lost connection, the fleet that answers may have another world. */
  forget() {
    this.sheets.clear()
    this.#chunks.clear()
    this.#revision = 0
  }

  /**
   * @param {string} dimension
   * @param {number} x
   * @param {number} z
   */
  at(dimension, x, z) {
    const chunk = this.#chunks.get(`${dimension}:${x >> 4},${z >> 4}`)
    const index = (z & 15) * 16 + (x & 15)
    return (
      chunk && { name: chunk.palette[chunk.blocks[index]], y: chunk.floor + chunk.heights[index] }
    )
  }

  /** @param {Api.Tile} tile */
  #add({ dimension, x, z, palette, blocks, floor, heights }) {
    const chunk = { palette, blocks: bytesOf(blocks), floor, heights: bytesOf(heights) }
    this.#chunks.set(`${dimension}:${x},${z}`, chunk)
    this.#paint(dimension, x, z)
    // A slope is shaded against the block to its north.
    this.#paint(dimension, x, z + 1)
  }

  /**
   * @param {string} dimension
   * @param {number} x
   * @param {number} z
   */
  #paint(dimension, x, z) {
    const [chunk, above] = [z, z - 1].map((row) => this.#chunks.get(`${dimension}:${x},${row}`))
    if (!chunk) return
    const colours = chunk.palette.map((name) => Number.parseInt(colourOf(name).slice(1), 16))
    const image = new ImageData(16, 16)
    for (let index = 0; index < 256; index++) {
      const y = chunk.floor + chunk.heights[index]
      let north = y
      if (index >= 16) north = chunk.floor + chunk.heights[index - 16]
      else if (above) north = above.floor + above.heights[index + 240]
      const west = index & 15 ? chunk.floor + chunk.heights[index - 1] : y
      const slope = Math.max(-2, Math.min(2, y - north + (y - west) / 2))
      const isWater = chunk.palette[chunk.blocks[index]] === 'water'
      const rise = Math.max(-0.3, Math.min(0.15, (y - 63) * (isWater ? 0.035 : 0.008)))
      const light = 1 + rise + (isWater ? 0 : slope * 0.09) + grain(x * 256 + z * 4099 + index)
      const colour = colours[chunk.blocks[index]]
      image.data[index * 4] = (colour >> 16) * light
      image.data[index * 4 + 1] = ((colour >> 8) & 255) * light
      image.data[index * 4 + 2] = (colour & 255) * light
      image.data[index * 4 + 3] = 255
    }
    const { canvas } = this.#sheet(dimension, x >> 4, z >> 4)
    canvas.getContext('2d')?.putImageData(image, (x & 15) * 16, (z & 15) * 16)
  }

  /**
   * @param {string} dimension
   * @param {number} x
   * @param {number} z
   */
  #sheet(dimension, x, z) {
    const key = `${dimension}:${x},${z}`
    let sheet = this.sheets.get(key)
    if (!sheet) {
      sheet = { dimension, x, z, canvas: new OffscreenCanvas(SHEET, SHEET) }
      this.sheets.set(key, sheet)
    }
    return sheet
  }
}

/**
 * A faint texture, by which single blocks can be told apart on flat ground.
 * @param {number} seed
 */
function grain(seed) {
  const mixed = Math.imul(seed ^ (seed >>> 7), 0x9e3779b1)
  return (Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >> 24) / 6000
}

/** @param {string} base64 */
function bytesOf(base64) {
  const text = atob(base64)
  const bytes = new Uint8Array(text.length)
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index)
  return bytes
}
