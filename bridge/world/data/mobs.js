/**
 * `speed` is the game's movement attribute, and `drops` gives the least and most of each item.
 * @typedef {{health: number, speed: number, drops: Record<string, [number, number]>}} Species
 */

/** @type {Record<string, Species>} */
const SPECIES = {
  zombie: { health: 20, speed: 0.23, drops: { rotten_flesh: [0, 2] } },
  cow: { health: 10, speed: 0.2, drops: { beef: [1, 3], leather: [0, 2] } },
  pig: { health: 10, speed: 0.25, drops: { porkchop: [1, 3] } },
  sheep: { health: 8, speed: 0.23, drops: { mutton: [1, 2], white_wool: [1, 1] } },
  chicken: { health: 4, speed: 0.25, drops: { chicken: [1, 1], feather: [0, 2] } },
}

/** Any other mob can be summoned, and only stands there. @type {Species} */
const DUMMY = { health: 20, speed: 0, drops: {} }

const ANIMALS = ['cow', 'pig', 'sheep', 'chicken']

/** @param {string} type */
const speciesOf = (type) => SPECIES[type] ?? DUMMY

module.exports = { ANIMALS, speciesOf }
