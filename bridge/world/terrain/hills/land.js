const { stateOf } = require('../../data/blocks')
const { MIN_Y } = require('../../geometry')
const { hash, noise, seedFor } = require('../noise')

/** The highest block of water. */
const WATER_TOP = 62
const [STONE, DEEPSLATE, BEDROCK] = ['stone', 'deepslate', 'bedrock'].map(stateOf)
const [WATER, DIRT, TUFT] = ['water', 'dirt', 'short_grass'].map(stateOf)

/** The shape and cover of the surface, which can be asked about anywhere without making a chunk. */
class Land {
  /** @param {number} seed */
  constructor(seed) {
    this.grain = seedFor(seed, 'grain')
    this.broad = noise(seedFor(seed, 'broad'), 140)
    this.hills = noise(seedFor(seed, 'hills'), 44)
    this.bumps = noise(seedFor(seed, 'bumps'), 13)
    this.patches = noise(seedFor(seed, 'patches'), 18)
    this.mouths = noise(seedFor(seed, 'mouths'), 30)
  }

  /** The y of the top solid block. @param {number} x @param {number} z */
  height(x, z) {
    const broad = this.broad(x, z)
    return Math.round(68 + 11 * broad + (8 + 4 * broad) * this.hills(x, z) + 1.8 * this.bumps(x, z))
  }

  /** @param {number} x @param {number} z */
  cover(x, z, height = this.height(x, z)) {
    const patch = this.patches(x, z)
    if (height <= WATER_TOP + 1) return patch > 0.35 ? 'gravel' : 'sand'
    return height > 76 && patch > 0.55 ? 'stone' : 'grass_block'
  }

  /** Whether caves may come up to the daylight here. @param {number} x @param {number} z */
  mayOpen(x, z, height = this.height(x, z)) {
    return height > WATER_TOP + 5 && this.mouths(x, z) > 0.45
  }

  /** Dry grass with no cave just under it. @param {number} x @param {number} z */
  isMeadow(x, z) {
    return this.cover(x, z) === 'grass_block' && !this.mayOpen(x, z)
  }

  /** @param {Draft} draft */
  lay(draft) {
    draft.blocks.fill(DEEPSLATE, 0, -MIN_Y * 256)
    draft.eachPillar((x, z) => {
      const height = this.height(x, z)
      const cover = this.cover(x, z, height)
      /** @param {number} y @param {number} sides */
      const roll = (y, sides) => hash(this.grain, x, y, z) % sides
      for (let y = 0; y < 5; y++) if (roll(y, 5) >= y) draft.set(x, MIN_Y + y, z, BEDROCK)
      for (let y = 0; y <= height; y++)
        draft.set(x, y, z, y < 8 && roll(y, 8) >= y ? DEEPSLATE : STONE)
      const top = stateOf(cover)
      for (let y = height - 3; y < height; y++)
        draft.set(x, y, z, cover === 'grass_block' ? DIRT : top)
      draft.set(x, height, z, top)
      for (let y = height + 1; y <= WATER_TOP; y++) draft.set(x, y, z, WATER)
      if (roll(height, 14) === 0 && this.isMeadow(x, z)) draft.set(x, height + 1, z, TUFT)
    })
  }
}

exports.Land = Land
