const { Vec3 } = require('vec3')
const { ANIMALS } = require('../../data/mobs')
const { randomAt, seedFor } = require('../noise')
const { toSections } = require('../sections')
const { caves } = require('../caves')
const { Draft } = require('../draft')
const { Land } = require('./land')
const { landmarks } = require('./landmarks')
const { trees } = require('./trees')
const { veins } = require('../veins')

const HERD_CHANCE = 0.08
const HERD_SIZE = 4

/** @param {number} seed @returns {TerrainGenerator} */
function hills(seed) {
  const land = new Land(seed)
  const { spawn, raiseOutcrop, ...places } = landmarks(seed, land)
  const stages = [caves(seed, land), veins(seed), raiseOutcrop, trees(seed, land, places)]
  const herds = seedFor(seed, 'herds')
  return {
    spawn,
    column(chunkX, chunkZ) {
      const draft = new Draft(chunkX, chunkZ)
      land.lay(draft)
      for (const stage of stages) stage(draft)
      return toSections(draft.blocks)
    },
    animals(chunkX, chunkZ) {
      const random = randomAt(herds, chunkX, chunkZ)
      if (random() > HERD_CHANCE) return []
      const type = ANIMALS[Math.floor(random() * ANIMALS.length)]
      return Array.from({ length: HERD_SIZE }, () =>
        [chunkX, chunkZ].map((c) => c * 16 + Math.floor(random() * 16)),
      )
        .filter(([x, z]) => land.isMeadow(x, z))
        .map(([x, z]) => ({ type, position: new Vec3(x + 0.5, land.height(x, z) + 1, z + 0.5) }))
    },
  }
}

module.exports = { hills }
