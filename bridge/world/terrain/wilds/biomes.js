// What each biome of `wilds` is made of. Saved worlds depend on every figure here.

/**
 * @typedef {object} Biome
 * @property {string} name the game's
 * @property {string[]} soil from the top down
 * @property {number} woods the share of plots that have a tree
 * @property {Counts} trees by weight
 * @property {Counts} plants the share of the ground that each covers
 * @property {Counts} patches how many of each a chunk has, on average
 * @property {boolean} [snowy]
 */

const TURF = ['grass_block', 'dirt', 'dirt', 'dirt']
const COMMON = {
  dandelion: 0.2,
  poppy: 0.2,
  pumpkin: 0.02,
  brown_mushroom: 0.02,
  red_mushroom: 0.02,
}
const FIELDS = { wheat: 0.04, carrots: 0.02, potatoes: 0.02, beetroots: 0.02 }
const TALL_FLOWERS = { lilac: 0.08, rose_bush: 0.08, peony: 0.08, lily_of_the_valley: 0.08 }
const MEADOW_FLOWERS = { azure_bluet: 0.15, oxeye_daisy: 0.15, cornflower: 0.15 }
const TULIPS = { red_tulip: 0.3, orange_tulip: 0.3, white_tulip: 0.3, pink_tulip: 0.3 }

/** @param {string} name @param {Partial<Biome>} rest @returns {Biome} */
const biome = (name, rest) => ({
  name,
  soil: TURF,
  woods: 0,
  trees: { oak: 1 },
  plants: { short_grass: 0.08 },
  patches: COMMON,
  ...rest,
})

const PLAINS = biome('plains', {
  woods: 0.02,
  plants: { short_grass: 0.22, tall_grass: 0.02 },
  patches: { ...COMMON, ...MEADOW_FLOWERS, ...FIELDS, sunflower: 0.06 },
})
const FOREST = biome('forest', {
  woods: 0.6,
  trees: { oak: 4, birch: 1 },
  patches: { ...COMMON, ...TALL_FLOWERS },
})
const BIRCH_FOREST = biome('birch_forest', { ...FOREST, name: 'birch_forest', trees: { birch: 1 } })
const FLOWER_FOREST = biome('flower_forest', {
  woods: 0.3,
  trees: FOREST.trees,
  patches: { ...FOREST.patches, ...MEADOW_FLOWERS, ...TULIPS, allium: 0.3 },
})
const DARK_FOREST = biome('dark_forest', {
  woods: 0.7,
  trees: { dark_oak: 4, oak: 1 },
  patches: { ...FOREST.patches, brown_mushroom: 0.3, red_mushroom: 0.3 },
})
const CHERRY_GROVE = biome('cherry_grove', {
  woods: 0.2,
  trees: { cherry: 1 },
  plants: { short_grass: 0.15, pink_petals: 0.1 },
  patches: {},
})
const TAIGA = biome('taiga', {
  woods: 0.5,
  trees: { spruce: 1 },
  plants: { short_grass: 0.03, fern: 0.06, large_fern: 0.02 },
  patches: { ...COMMON, sweet_berry_bush: 0.15, brown_mushroom: 0.2, red_mushroom: 0.05 },
})
const GROVE = biome('grove', {
  soil: ['snow_block', 'dirt', 'dirt', 'dirt'],
  woods: 0.3,
  trees: { spruce: 1 },
  plants: {},
  patches: { powder_snow: 0.4 },
  snowy: true,
})
const SAVANNA = biome('savanna', {
  woods: 0.08,
  trees: { acacia: 4, oak: 1 },
  plants: { short_grass: 0.3, tall_grass: 0.04 },
  patches: { ...COMMON, ...FIELDS },
})
const JUNGLE = biome('jungle', {
  woods: 0.6,
  trees: { jungle: 4, oak: 1 },
  plants: { short_grass: 0.15, fern: 0.08 },
  patches: { ...COMMON, melon: 0.2, bamboo: 0.25 },
})
const SWAMP = biome('swamp', {
  woods: 0.15,
  patches: { ...COMMON, blue_orchid: 0.4, brown_mushroom: 0.3, red_mushroom: 0.2 },
})
const DESERT = biome('desert', {
  soil: ['sand', 'sand', 'sand', 'sandstone', 'sandstone', 'sandstone'],
  plants: { dead_bush: 0.006, cactus: 0.006 },
  patches: {},
})
const BADLANDS = biome('badlands', {
  ...DESERT,
  name: 'badlands',
  soil: ['red_sand', 'orange_terracotta', 'terracotta', 'terracotta', 'white_terracotta'],
})

/** From cold to hot. Each region takes one biome from the row of its climate. */
const CLIMATES = [
  [GROVE, TAIGA, TAIGA, CHERRY_GROVE, BIRCH_FOREST, PLAINS],
  [PLAINS, PLAINS, FOREST, FOREST, FLOWER_FOREST, BIRCH_FOREST, DARK_FOREST, SWAMP],
  [SAVANNA, SAVANNA, DESERT, BADLANDS, JUNGLE, JUNGLE, PLAINS],
]

module.exports = { CLIMATES }
