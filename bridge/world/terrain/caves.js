const { stateOf } = require('../data/blocks')
const { MIN_Y } = require('../geometry')
const { mix, noise, randomAt, seedFor } = require('./noise')
const { CEILING } = require('./draft')

/** Caves are flooded with lava up to here. */
const LAVA_TOP = -55
const ABOVE_BEDROCK = MIN_Y + 5
/** Rock left over a cave, which also keeps lakes from draining into it. */
const ROOF = 8
const GRID = 4
const LEVELS = (CEILING - MIN_Y) / GRID + 1
const LAVA = stateOf('lava')

/**
 * Samples noise on a coarse grid over a chunk, since doing so for every block is too slow.
 * @param {Draft} draft @param {ReturnType<typeof noise>} field
 * @returns {(x: number, z: number) => (y: number) => number}
 */
function sampled(draft, field) {
  const posts = Array.from({ length: 25 }, (_, post) => {
    const [x, z] = [draft.x + (post % 5) * GRID, draft.z + Math.floor(post / 5) * GRID]
    return new Float32Array(LEVELS).map((_, level) => field(x, z, MIN_Y + level * GRID))
  })
  const pillar = new Float32Array(LEVELS)
  return (x, z) => {
    const post = ((z & 15) >> 2) * 5 + ((x & 15) >> 2)
    const [u, w] = [(x & 3) / GRID, (z & 3) / GRID]
    for (let i = 0; i < LEVELS; i++) {
      const north = mix(posts[post][i], posts[post + 1][i], u)
      const south = mix(posts[post + 5][i], posts[post + 6][i], u)
      pillar[i] = mix(north, south, w)
    }
    return (y) => mix(pillar[(y - MIN_Y) >> 2], pillar[((y - MIN_Y) >> 2) + 1], (y & 3) / GRID)
  }
}

/** One chunk in nine hides a pool of lava with air above it. @param {Draft} draft @param {() => number} random */
function addLavaPocket(draft, random) {
  if (random() > 1 / 9) return
  const level = Math.floor(random() * 36)
  draft.eachPillar((x, z) => {
    for (let dy = -2; dy <= 1; dy++) {
      const inside = Math.hypot(x - draft.x - 7.5, z - draft.z - 7.5, (dy + 0.5) * 2) < 4.5
      if (inside) draft.set(x, level + dy, z, dy < 0 ? LAVA : 0)
    }
  })
}

/** Tunnels run where two noises are both near zero, and caverns open where a third is high. @param {number} seed @param {Pick<Land, 'height' | 'mayOpen'>} land */
function caves(seed, land) {
  const fields = [
    noise(seedFor(seed, 'tunnel a'), 40, 26),
    noise(seedFor(seed, 'tunnel b'), 46, 22),
    noise(seedFor(seed, 'cavern'), 34, 16),
  ]
  const pockets = seedFor(seed, 'lava')
  return (/** @type {Draft} */ draft) => {
    const samplers = fields.map((field) => sampled(draft, field))
    draft.eachPillar((x, z) => {
      const [a, b, cavern] = samplers.map((sampler) => sampler(x, z))
      const height = land.height(x, z)
      const top = land.mayOpen(x, z, height) ? height : height - ROOF
      for (let y = ABOVE_BEDROCK; y <= top; y++) {
        const hollow = a(y) ** 2 + b(y) ** 2 < 0.008 || cavern(y) > 0.62 + Math.max(0, y - 20) / 80
        if (hollow) draft.set(x, y, z, y <= LAVA_TOP ? LAVA : 0)
      }
    })
    addLavaPocket(draft, randomAt(pockets, draft.chunkX, draft.chunkZ))
  }
}

module.exports = { caves }
