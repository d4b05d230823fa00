// Several biomes, with their plants and animals. Nothing is put near the spawn to help.
const { Vec3 } = require('vec3')
const { blockOf } = require('../../data/blocks')
const { pickWeighted } = require('../../data/chance')
const { FLEECES } = require('../../data/mobs')
const { namesIn } = require('../../data/registry')
const { animalsOf } = require('../../data/spawns')
const { caves } = require('../caves')
const { Draft } = require('../draft')
const { randomAt, seedFor } = require('../noise')
const { SECTION_COUNT, toSections } = require('../sections')
const { veins } = require('../veins')
const { WildLand } = require('./land')
const { plants } = require('./plants')
const { trees } = require('./trees')

/** The game's figures. */
const [HERD_CHANCE, HERD_SIZE] = [0.1, 4]
const BIOME_NAMES = namesIn('worldgen/biome')

/** The first open grass on a spiral around the origin. @param {WildLand} land @param {(chunkX: number, chunkZ: number) => Draft} make */
function findSpawn(land, make) {
  for (let step = 0; ; step++) {
    const [x, z] = [Math.cos, Math.sin].map((turn) => Math.round((step / 2) * turn(step * 2.4)) + 0)
    if (!land.isFirm(x, z) || land.biome(x, z).soil[0] !== 'grass_block') continue
    const [draft, y] = [make(x >> 4, z >> 4), land.height(x, z) + 1]
    const isOpen = [0, 1].every((up) => blockOf(draft.get(x, y + up, z)).isAir)
    if (isOpen) return new Vec3(x, y, z)
  }
}

/** @param {number} seed @returns {TerrainGenerator} */
function wilds(seed) {
  const land = new WildLand(seed)
  const stages = [caves(seed, land), veins(seed), trees(seed, land), plants(seed, land)]
  const herds = seedFor(seed, 'wilds herds')

  /** @param {number} chunkX @param {number} chunkZ */
  function make(chunkX, chunkZ) {
    const draft = new Draft(chunkX, chunkZ)
    land.lay(draft)
    for (const stage of stages) stage(draft)
    return draft
  }

  return {
    spawn: findSpawn(land, make),
    gamerules: { doMobSpawning: true },
    column: (chunkX, chunkZ) => toSections(make(chunkX, chunkZ).blocks),
    biomes(chunkX, chunkZ) {
      const layer = Array.from({ length: 16 }, (_, i) => {
        const { name } = land.biome(chunkX * 16 + (i & 3) * 4 + 2, chunkZ * 16 + (i >> 2) * 4 + 2)
        return BIOME_NAMES.indexOf(name)
      })
      return new Array(SECTION_COUNT).fill(
        Uint16Array.from({ length: 64 }, (_, i) => layer[i & 15]),
      )
    },
    animals(chunkX, chunkZ) {
      const random = randomAt(herds, chunkX, chunkZ)
      if (random() > HERD_CHANCE) return []
      const type = pickWeighted(animalsOf(land.biome(chunkX * 16, chunkZ * 16).name), random())
      return Array.from({ length: type ? HERD_SIZE : 0 }, () =>
        [chunkX, chunkZ].map((chunk) => chunk * 16 + Math.floor(random() * 16)),
      )
        .filter(([x, z]) => land.isFirm(x, z))
        .map(([x, z]) => ({
          type,
          position: new Vec3(x + 0.5, land.height(x, z) + 1, z + 0.5),
          traits: type === 'sheep' ? { colour: pickWeighted(FLEECES, random()) } : {},
        }))
    },
  }
}

module.exports = { wilds }
