/**
 * @typedef {object} Species
 * @property {number} health
 * @property {number} speed the game's movement attribute
 * @property {number} [followRange] how far off it notices a player. Only monsters have one
 * @property {boolean} [undead]
 * @property {string} [weapon]
 * @property {RegExp} [food] what it breeds on
 */

/** @type {Record<string, Species>} */
const SPECIES = {
  zombie: { health: 20, speed: 0.23, followRange: 35, undead: true },
  skeleton: { health: 20, speed: 0.25, followRange: 16, undead: true, weapon: 'bow' },
  creeper: { health: 20, speed: 0.25, followRange: 16 },
  spider: { health: 16, speed: 0.3, followRange: 16 },
  cow: { health: 10, speed: 0.2, food: /^wheat$/ },
  pig: { health: 10, speed: 0.25, food: /^(carrot|potato|beetroot)$/ },
  sheep: { health: 8, speed: 0.23, food: /^wheat$/ },
  chicken: { health: 4, speed: 0.25, food: /_seeds$|^pitcher_pod$/ },
  mooshroom: { health: 10, speed: 0.2, food: /^wheat$/ },
  rabbit: { health: 3, speed: 0.3, food: /^((golden_)?carrot|dandelion)$/ },
  // The middle of the game's 15 to 30.
  llama: { health: 22, speed: 0.175 },
}

/** Any other mob can be summoned, and only stands there. @type {Species} */
const DUMMY = { health: 20, speed: 0 }

const MONSTERS = ['zombie', 'skeleton', 'creeper', 'spider']
/** Those that spawn by themselves. */
const ANIMALS = ['cow', 'pig', 'sheep', 'chicken']
const ALL_ANIMALS = [...ANIMALS, 'mooshroom', 'rabbit', 'llama']

/** In a hundred wild sheep. */
const FLEECES = { white: 81.836, black: 5, gray: 5, light_gray: 5, brown: 3, pink: 0.164 }

/** @param {string} type */
const speciesOf = (type) => SPECIES[type] ?? DUMMY

module.exports = { ALL_ANIMALS, ANIMALS, FLEECES, MONSTERS, speciesOf }
