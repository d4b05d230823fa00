// Which of the mobs that live here spawn in each biome, by the game's weights.
const { namesIn } = require('./registry')

const BIOME_NAMES = namesIn('worldgen/biome')
const MONSTER_WEIGHTS = { spider: 100, zombie: 100, skeleton: 100, creeper: 100 }
const ANIMAL_WEIGHTS = { sheep: 12, pig: 10, chicken: 10, cow: 8 }
const NO_MONSTERS = /^(mushroom_fields|deep_dark)$/
const PASTURES = /^(sunflower_)?plains$|forest$|taiga$|jungle$|savanna|^swamp$|^windswept_/
/** @type {Record<string, Counts>} */
const OTHER_HERDS = { meadow: { sheep: 2 }, cherry_grove: { sheep: 2, pig: 1 } }

/** @param {number | undefined} id plains if there is none */
const biomeNamed = (id) => (id === undefined ? 'plains' : BIOME_NAMES[id])

/** @param {string} biome @returns {Counts} */
const monstersOf = (biome) => (NO_MONSTERS.test(biome) ? {} : MONSTER_WEIGHTS)

/** @param {string} biome @returns {Counts} */
const animalsOf = (biome) => OTHER_HERDS[biome] ?? (PASTURES.test(biome) ? ANIMAL_WEIGHTS : {})

module.exports = { animalsOf, biomeNamed, monstersOf }
