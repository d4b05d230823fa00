const { stateOf } = require('../../data/blocks')
const { MIN_Y } = require('../../geometry')
const { hash, noise, seedFor } = require('../noise')
const { CLIMATES } = require('./biomes')

/** The highest block of water. */
const WATER_TOP = 62
/** Each square of this size has the middle of one biome's region. */
const REGION = 96
const [STONE, DEEPSLATE, BEDROCK] = ['stone', 'deepslate', 'bedrock'].map(stateOf)
const [WATER, ICE] = ['water', 'ice'].map(stateOf)

/** The shape and the biomes of the surface, which can be asked about without making a chunk. */
class WildLand {
  /** @param {number} seed */
  constructor(seed) {
    /** @param {string} name @param {number} width */
    const field = (name, width) => noise(seedFor(seed, `wilds ${name}`), width)
    this.grain = seedFor(seed, 'wilds grain')
    this.broad = field('broad', 150)
    this.relief = field('relief', 190)
    this.hills = field('hills', 46)
    this.bumps = field('bumps', 15)
    this.rivers = field('rivers', 170)
    this.patches = field('patches', 11)
    this.mouths = field('mouths', 30)
    this.warmth = field('warmth', 260)
    this.borders = [field('border x', 28), field('border z', 28)]
  }

  /** The y of the top solid block. @param {number} x @param {number} z */
  height(x, z) {
    const relief = Math.max(0.08, 0.45 + 0.7 * this.relief(x, z))
    const land = 69 + 7 * this.broad(x, z) + relief * (13 * this.hills(x, z) + 2 * this.bumps(x, z))
    const valley = Math.max(0, 1 - Math.abs(this.rivers(x, z)) / 0.13) ** 2
    return Math.round(land - valley * Math.max(0, land - (WATER_TOP - 4)))
  }

  /** That of the nearest region's middle. @param {number} x @param {number} z */
  biome(x, z) {
    const [u, w] = [x + 9 * this.borders[0](x, z), z + 9 * this.borders[1](x, z)]
    let nearest = { distance: Infinity, x: 0, z: 0, roll: 0 }
    for (let around = 0; around < 9; around++) {
      const i = Math.floor(u / REGION) + (around % 3) - 1
      const k = Math.floor(w / REGION) + Math.floor(around / 3) - 1
      const roll = hash(this.grain, i, 1000, k)
      const middle = {
        x: (i + (roll & 255) / 256) * REGION,
        z: (k + ((roll >> 8) & 255) / 256) * REGION,
      }
      const distance = (middle.x - u) ** 2 + (middle.z - w) ** 2
      if (distance < nearest.distance) nearest = { distance, ...middle, roll }
    }
    const warmth = this.warmth(nearest.x, nearest.z)
    const climate = CLIMATES[warmth < -0.25 ? 0 : warmth > 0.22 ? 2 : 1]
    return climate[(nearest.roll >>> 16) % climate.length]
  }

  /** The top blocks, from the surface down. @param {number} x @param {number} z */
  soil(x, z, height = this.height(x, z), biome = this.biome(x, z)) {
    const patch = this.patches(x, z)
    if (height < WATER_TOP && patch < -0.35) return ['clay', 'clay', 'dirt']
    if (height < WATER_TOP) return patch > 0.35 ? ['gravel', 'gravel'] : ['sand', 'sand', 'dirt']
    if (height === WATER_TOP && patch > 0) return ['sand', 'sand', 'sand', 'sandstone']
    return height > 80 && patch > 0.5 ? ['stone'] : biome.soil
  }

  /** Whether caves may come up to the daylight here. @param {number} x @param {number} z */
  mayOpen(x, z, height = this.height(x, z)) {
    return height > WATER_TOP + 5 && this.mouths(x, z) > 0.5
  }

  /** The biome's own soil, dry and with no cave just under it. @param {number} x @param {number} z */
  isFirm(x, z, height = this.height(x, z), biome = this.biome(x, z)) {
    return this.soil(x, z, height, biome) === biome.soil && !this.mayOpen(x, z, height)
  }

  /** @param {Draft} draft */
  lay(draft) {
    draft.blocks.fill(DEEPSLATE, 0, -MIN_Y * 256)
    draft.eachPillar((x, z) => {
      const [height, biome] = [this.height(x, z), this.biome(x, z)]
      /** @param {number} y @param {number} sides */
      const roll = (y, sides) => hash(this.grain, x, y, z) % sides
      for (let y = 0; y < 5; y++) if (roll(y, 5) >= y) draft.set(x, MIN_Y + y, z, BEDROCK)
      for (let y = 0; y <= height; y++)
        draft.set(x, y, z, y < 8 && roll(y, 8) >= y ? DEEPSLATE : STONE)
      for (const [depth, name] of this.soil(x, z, height, biome).entries())
        draft.set(x, height - depth, z, stateOf(name))
      for (let y = height + 1; y <= WATER_TOP; y++)
        draft.set(x, y, z, y === WATER_TOP && biome.snowy ? ICE : WATER)
    })
  }
}

exports.WATER_TOP = WATER_TOP
exports.WildLand = WildLand
