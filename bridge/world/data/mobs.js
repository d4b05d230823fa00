/**
 * `speed` is the game's movement attribute.
 * @typedef {{health: number, speed: number}} Species
 */

/** @type {Record<string, Species>} */
const SPECIES = {
  zombie: { health: 20, speed: 0.23 },
  cow: { health: 10, speed: 0.2 },
  pig: { health: 10, speed: 0.25 },
  sheep: { health: 8, speed: 0.23 },
  chicken: { health: 4, speed: 0.25 },
}

/** Any other mob can be summoned, and only stands there. @type {Species} */
const DUMMY = { health: 20, speed: 0 }

const ANIMALS = ['cow', 'pig', 'sheep', 'chicken']

/** @param {string} type */
const speciesOf = (type) => SPECIES[type] ?? DUMMY

module.exports = { ANIMALS, speciesOf }
