const { blockNamed, blockOf, isReplaceable, stateOf } = require('../../data/blocks')
const { noise, randomAt, seedFor } = require('../noise')

/** Each square of this size holds at most one tree, so trunks never touch. */
const PLOT = 5
const CROWN = 2

/** @param {Draft} draft @param {number} x @param {number} ground @param {number} z @param {string} kind @param {() => number} random */
function growTree(draft, x, ground, z, kind, random) {
  const top = ground + (kind === 'birch' ? 5 : 4) + Math.floor(random() * 3)
  for (let y = top - 2; y <= top + 1; y++) {
    const radius = y < top ? CROWN : 1
    for (let dx = -radius; dx <= radius; dx++) {
      for (let dz = -radius; dz <= radius; dz++) {
        const corner = Math.abs(dx) === radius && Math.abs(dz) === radius
        if (corner && (y > top || random() < 0.5)) continue
        const present = draft.get(x + dx, y, z + dz)
        if (present < 0 || !isReplaceable(blockOf(present))) continue
        const distance = Math.abs(dx) + Math.abs(dz) + Number(y > top)
        const leaves = blockNamed(`${kind}_leaves`, { distance, persistent: false })
        draft.set(x + dx, y, z + dz, leaves.state)
      }
    }
  }
  draft.set(x, ground, z, stateOf('dirt'))
  for (let y = ground + 1; y <= top; y++) draft.set(x, y, z, stateOf(`${kind}_log`))
}

/**
 * Woods with open country between them. A tree on a border is grown by both chunks alike.
 * @param {number} seed @param {Land} land
 * @param {Record<'isClearing' | 'isGrove', (x: number, z: number) => boolean>} places
 */
function trees(seed, land, { isClearing, isGrove }) {
  const own = seedFor(seed, 'trees')
  const woods = noise(seedFor(seed, 'woods'), 70)
  return (/** @type {Draft} */ draft) => {
    for (let i = Math.floor((draft.x - CROWN) / PLOT); i * PLOT < draft.x + 16 + CROWN; i++) {
      for (let k = Math.floor((draft.z - CROWN) / PLOT); k * PLOT < draft.z + 16 + CROWN; k++) {
        const random = randomAt(own, i, k)
        const [x, z] = [i, k].map((plot) => plot * PLOT + Math.floor(random() * (PLOT - 1)))
        const grows = random() < Math.max(0.03, 0.15 + 0.7 * woods(x, z))
        if (!(grows || isGrove(x, z)) || !land.isMeadow(x, z) || isClearing(x, z)) continue
        const kind = random() < 0.25 && !isGrove(x, z) ? 'birch' : 'oak'
        growTree(draft, x, land.height(x, z), z, kind, random)
      }
    }
  }
}

module.exports = { trees }
