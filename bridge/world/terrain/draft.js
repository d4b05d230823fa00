const { MIN_Y } = require('../geometry')

/** Nothing is generated this high. */
const CEILING = 128

/** A column while it is being generated, in world coordinates. Writes outside it are dropped. */
class Draft {
  blocks = new Uint16Array((CEILING - MIN_Y) * 256)

  /** @param {number} chunkX @param {number} chunkZ */
  constructor(chunkX, chunkZ) {
    this.chunkX = chunkX
    this.chunkZ = chunkZ
    this.x = chunkX * 16
    this.z = chunkZ * 16
  }

  /** @param {number} x @param {number} y @param {number} z */
  #index(x, y, z) {
    const inside = x >> 4 === this.chunkX && z >> 4 === this.chunkZ && y >= MIN_Y && y < CEILING
    return inside ? ((y - MIN_Y) << 8) | ((z & 15) << 4) | (x & 15) : -1
  }

  /** @param {number} x @param {number} y @param {number} z @returns {number} -1 outside */
  get(x, y, z) {
    const index = this.#index(x, y, z)
    return index < 0 ? -1 : this.blocks[index]
  }

  /** @param {number} x @param {number} y @param {number} z @param {number} state */
  set(x, y, z, state) {
    const index = this.#index(x, y, z)
    if (index >= 0) this.blocks[index] = state
  }

  /** @param {(x: number, z: number) => void} visit */
  eachPillar(visit) {
    for (let i = 0; i < 256; i++) visit(this.x + (i & 15), this.z + (i >> 4))
  }
}

exports.Draft = Draft
exports.CEILING = CEILING
