const { stateOf } = require('../data/blocks')
const { FACES, MIN_Y } = require('../geometry')
const { mix, randomAt, seedFor } = require('./noise')
const { CEILING } = require('./draft')

/**
 * The game's figures. `peaked` heights are likeliest half way, and `shy` is the chance that a
 * vein leaves out its blocks beside air.
 * @type {[block: string, triesPerChunk: number, size: number, lowest: number, highest: number, spread: 'even' | 'peaked', shy: number][]}
 */
const VEINS = [
  ['dirt', 7, 33, 0, 160, 'even', 0],
  ['gravel', 14, 33, -64, 319, 'even', 0],
  ['granite', 2, 64, 0, 60, 'even', 0],
  ['diorite', 2, 64, 0, 60, 'even', 0],
  ['andesite', 2, 64, 0, 60, 'even', 0],
  ['tuff', 2, 64, -64, 0, 'even', 0],
  ['coal_ore', 20, 17, 0, 192, 'peaked', 0.5],
  ['iron_ore', 90, 9, 80, 384, 'peaked', 0],
  ['iron_ore', 10, 9, -24, 56, 'peaked', 0],
  ['iron_ore', 10, 4, -64, 72, 'even', 0],
  ['copper_ore', 16, 10, -16, 112, 'peaked', 0],
  ['gold_ore', 4, 9, -64, 32, 'peaked', 0.5],
  ['gold_ore', 0.5, 9, -64, -48, 'even', 0.5],
  ['redstone_ore', 4, 8, -64, 15, 'even', 0],
  ['redstone_ore', 8, 8, -96, -32, 'peaked', 0],
  ['lapis_ore', 2, 7, -32, 32, 'peaked', 0],
  ['lapis_ore', 4, 7, -64, 64, 'even', 1],
  ['diamond_ore', 7, 4, -144, 16, 'peaked', 0.5],
  ['diamond_ore', 2, 8, -64, -4, 'even', 0.5],
  ['diamond_ore', 1 / 9, 12, -144, 16, 'peaked', 0.7],
  ['diamond_ore', 4, 8, -144, 16, 'peaked', 1],
]
const SHALLOW_ROCK = new Set(['stone', 'granite', 'diorite', 'andesite'].map(stateOf))
const DEEP_ROCK = new Set(['deepslate', 'tuff'].map(stateOf))
const AROUND = Object.values(FACES)

/**
 * Visits a string of balls along a short line, fattest in the middle.
 * @param {number} size @param {number} level @param {() => number} random
 * @param {(x: number, y: number, z: number) => void} visit
 */
function traceVein(size, level, random, visit) {
  const x0 = Math.floor(random() * 16)
  const z0 = Math.floor(random() * 16)
  const heading = random() * Math.PI
  const [y0, y1] = [random(), random()].map((roll) => level + Math.floor(roll * 3) - 2)
  // The balls of a large vein overlap so much that a few of the fattest give the same shape.
  const balls = size <= 17 ? size : 8
  for (let ball = 0; ball < balls; ball++) {
    const t = ball / balls
    const girth = balls === size ? random() : 0.7 + 0.3 * random()
    const radius = (((Math.sin(Math.PI * t) + 1) * girth * size) / 16 + 1) / 2
    const along = ((t - 0.5) * size) / 4
    const cx = x0 + Math.sin(heading) * along
    const cy = mix(y0, y1, t)
    const cz = z0 + Math.cos(heading) * along
    for (let y = Math.floor(cy - radius); y < cy + radius; y++) {
      for (let z = Math.floor(cz - radius); z < cz + radius; z++) {
        for (let x = Math.floor(cx - radius); x < cx + radius; x++) {
          if ((x + 0.5 - cx) ** 2 + (y + 0.5 - cy) ** 2 + (z + 0.5 - cz) ** 2 < radius ** 2)
            visit(x, y, z)
        }
      }
    }
  }
}

/** @param {Draft} draft @param {typeof VEINS[number]} vein @param {() => number} random */
function scatter(draft, [name, tries, size, lowest, highest, spread, shy], random) {
  const [shallow, deep] = [name, name.endsWith('_ore') ? `deepslate_${name}` : name].map(stateOf)
  for (let left = Math.floor(tries + random()); left > 0; left--) {
    const share = spread === 'even' ? random() : (random() + random()) / 2
    const level = Math.round(mix(lowest, highest, share))
    if (level < MIN_Y || level >= CEILING) continue
    const hidden = random() < shy
    traceVein(size, level, random, (dx, y, dz) => {
      // Wrapping at the chunk's edge keeps the amounts right without reading the neighbours.
      const [x, z] = [draft.x + (dx & 15), draft.z + (dz & 15)]
      const rock = draft.get(x, y, z)
      if (!SHALLOW_ROCK.has(rock) && !DEEP_ROCK.has(rock)) return
      if (hidden && AROUND.some((step) => draft.get(x + step.x, y + step.y, z + step.z) === 0))
        return
      draft.set(x, y, z, DEEP_ROCK.has(rock) ? deep : shallow)
    })
  }
}

/** @param {number} seed */
function veins(seed) {
  const own = seedFor(seed, 'veins')
  return (/** @type {Draft} */ draft) => {
    const random = randomAt(own, draft.chunkX, draft.chunkZ)
    for (const vein of VEINS) scatter(draft, vein, random)
  }
}

module.exports = { veins }
