const { blockNamed, stateOf } = require('../../data/blocks')
const { pickWeighted } = require('../../data/chance')
const { FACES, OPPOSITE, SIDES } = require('../../geometry')
const { randomAt, seedFor } = require('../noise')
const { TREE_REACH, treeShape } = require('../tree-shapes')

/** Each square of this size holds at most one tree, so trunks never touch. */
const PLOT = 6
const DIRT = stateOf('dirt')

/** Cocoa and vines on a jungle tree's trunk. @param {Draft} draft @param {number[]} foot @param {() => number} random */
function deck(draft, [x, y, z], random) {
  for (const side of SIDES) {
    const [roll, age] = [random(), Math.floor(random() * 3)]
    const [besideX, besideZ] = [x + FACES[side].x, z + FACES[side].z]
    if (roll > 0.3 || draft.get(besideX, y + 1, besideZ) !== 0) continue
    const inwards = OPPOSITE[side]
    const plant =
      roll < 0.12
        ? blockNamed('cocoa', { facing: inwards, age })
        : blockNamed('vine', { [inwards]: true })
    draft.set(besideX, y + 1, besideZ, plant.state)
  }
}

/** A tree on a border is grown by both chunks alike. @param {number} seed @param {import('./land').WildLand} land */
function trees(seed, land) {
  const own = seedFor(seed, 'wilds trees')
  return (/** @type {Draft} */ draft) => {
    const [west, north] = [draft.x, draft.z].map((edge) => Math.floor((edge - TREE_REACH) / PLOT))
    for (let i = west; i * PLOT < draft.x + 16 + TREE_REACH; i++) {
      for (let k = north; k * PLOT < draft.z + 16 + TREE_REACH; k++) {
        const random = randomAt(own, i, k)
        const [x, z] = [i, k].map((plot) => plot * PLOT + Math.floor(random() * (PLOT - 3)))
        const [ground, biome] = [land.height(x, z), land.biome(x, z)]
        if (random() >= biome.woods || !land.isFirm(x, z, ground, biome)) continue
        const kind = pickWeighted(biome.trees, random())
        for (const { dx, dy, dz, state, isLog } of treeShape(kind, random())) {
          const y = ground + 1 + dy
          if (isLog || draft.get(x + dx, y, z + dz) === 0) draft.set(x + dx, y, z + dz, state)
          if (isLog && dy === 0) draft.set(x + dx, ground, z + dz, DIRT)
        }
        if (kind === 'jungle') deck(draft, [x, ground + 1, z], random)
      }
    }
  }
}

module.exports = { trees }
