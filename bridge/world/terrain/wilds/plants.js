// Grass, flowers, wild crops, and what grows in and beside the water.
const { blockNamed, blockOf, stateOf } = require('../../data/blocks')
const { FACES, SIDES } = require('../../geometry')
const { hash, randomAt, seedFor } = require('../noise')
const { WATER_TOP } = require('./land')

const [WATER, SNOW] = ['water', 'snow'].map(stateOf)
/** @type {Record<string, Props>} */
const GROWN = {
  wheat: { age: 7 },
  carrots: { age: 7 },
  potatoes: { age: 7 },
  beetroots: { age: 3 },
  sweet_berry_bush: { age: 3 },
}
const ON_FARMLAND = /^(wheat|carrots|potatoes|beetroots)$/
const PATCH = { radius: 3, tries: 14 }
const CANE_SHARE = 0.06

/** @param {Draft} draft @param {number[]} cell the one above the ground @param {string} name @param {number} roll from 0 up to 1 */
function plant(draft, [x, y, z], name, roll) {
  const ground = draft.get(x, y - 1, z)
  const isOnSoil = ground > 0 && /^(grass_block|(red_)?sand|snow_block)$/.test(blockOf(ground).name)
  if (!isOnSoil || draft.get(x, y, z) !== 0 || draft.get(x, y + 1, z) !== 0) return
  const block = blockNamed(name, GROWN[name])
  if (name === 'powder_snow') {
    for (const depth of [1, 2]) draft.set(x, y - depth, z, block.state)
    return
  }
  if (name === 'cactus' && SIDES.some((side) => draft.get(x + FACES[side].x, y, z + FACES[side].z)))
    return
  if (ON_FARMLAND.test(name)) draft.set(x, y - 1, z, stateOf('farmland'))
  if (block.props.half) draft.set(x, y + 1, z, blockNamed(name, { half: 'upper' }).state)
  const tallest = { cactus: 3, sugar_cane: 3, bamboo: 10 }[name] ?? 1
  const height = Math.ceil(tallest * (0.3 + 0.7 * roll))
  for (let up = 0; up < height && draft.get(x, y + up, z) === 0; up++)
    draft.set(x, y + up, z, block.state)
}

/** @param {Draft} draft @param {number} x @param {number} bed @param {number} z @param {number} roll @param {boolean} isSwamp */
function plantInWater(draft, x, bed, z, roll, isSwamp) {
  if (draft.get(x, bed + 1, z) !== WATER) return
  if (roll < 0.06) draft.set(x, bed + 1, z, stateOf('seagrass'))
  else if (roll < 0.08 && bed < WATER_TOP - 2) {
    draft.set(x, bed + 1, z, stateOf('kelp_plant'))
    draft.set(x, bed + 2, z, stateOf('kelp'))
  } else if (isSwamp && roll > 0.95 && draft.get(x, WATER_TOP + 1, z) === 0) {
    draft.set(x, WATER_TOP + 1, z, stateOf('lily_pad'))
  }
}

/** @param {number} seed @param {import('./land').WildLand} land */
function plants(seed, land) {
  const own = seedFor(seed, 'wilds plants')

  /** Each lies within its chunk. @param {Draft} draft */
  function sowPatches(draft) {
    const random = randomAt(own, draft.chunkX, draft.chunkZ)
    const { radius, tries } = PATCH
    const home = land.biome(draft.x + 8, draft.z + 8)
    for (const [name, odds] of Object.entries(home.patches)) {
      if (random() >= odds) continue
      const middle = [draft.x, draft.z].map((at) => at + radius + random() * (16 - 2 * radius))
      for (let i = 0; i < tries; i++) {
        const [x, z] = middle.map((at) => Math.floor(at + (random() - random()) * radius))
        if (land.biome(x, z) === home && land.isFirm(x, z))
          plant(draft, [x, land.height(x, z) + 1, z], name, random())
      }
    }
  }

  /** @param {Draft} draft @param {number} x @param {number} z */
  function cover(draft, x, z) {
    const [height, biome] = [land.height(x, z), land.biome(x, z)]
    const [roll, size] = [1, 2].map((salt) => hash(own, x, -salt, z) / 2 ** 32)
    if (height < WATER_TOP) return plantInWater(draft, x, height, z, roll, biome.name === 'swamp')
    const cell = [x, height + 1, z]
    const isShore = SIDES.some(
      (side) => draft.get(x + FACES[side].x, height, z + FACES[side].z) === WATER,
    )
    if (isShore && roll < CANE_SHARE && !biome.snowy) return plant(draft, cell, 'sugar_cane', size)
    if (!land.isFirm(x, z, height, biome)) return
    if (biome.snowy && blockOf(draft.get(x, height, z)).isCube && !draft.get(x, height + 1, z))
      draft.set(x, height + 1, z, SNOW)
    let share = 0
    for (const [name, part] of Object.entries(biome.plants)) {
      share += part
      if (roll < share) return plant(draft, cell, name, size)
    }
  }

  return (/** @type {Draft} */ draft) => {
    sowPatches(draft)
    draft.eachPillar((x, z) => cover(draft, x, z))
  }
}

module.exports = { plants }
