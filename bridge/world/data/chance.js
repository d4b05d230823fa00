// All chance in the game is one stream of numbers from the world's seed, so that a run in lockstep
// can be repeated.
const { randomAt, seedFor } = require('../terrain/noise')

let stream = randomAt(0, 0, 0)

/** A saved world goes on with other numbers than it began with. @param {number} seed @param {number} gameTime */
function seedChance(seed, gameTime) {
  stream = randomAt(seedFor(seed, 'chance'), gameTime, 0)
}

/** From 0 up to 1. */
const random = () => stream()

/** A whole number from `least` to `most`. @param {number} least @param {number} most */
const between = (least, most) => least + Math.floor(random() * (most - least + 1))

/** 1 with the given probability, else 0. @param {number} probability */
const chance = (probability) => Number(random() < probability)

/** Evenly within `reach` of zero. @param {number} reach */
const jitter = (reach) => (random() * 2 - 1) * reach

module.exports = { between, chance, jitter, random, seedChance }
