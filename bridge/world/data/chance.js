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

/** Within `reach` of zero, and likeliest near it. @param {number} reach */
const spread = (reach) => (random() - random()) * reach

/** @template T @param {T[]} choices */
const pickOne = (choices) => choices[between(0, choices.length - 1)]

/** One name, by weight. @param {Counts} weights @param {number} [roll] from 0 up to 1 */
function pickWeighted(weights, roll = random()) {
  let left = roll * Object.values(weights).reduce((sum, weight) => sum + weight, 0)
  for (const [name, weight] of Object.entries(weights)) {
    left -= weight
    if (left < 0) return name
  }
  return ''
}

module.exports = { between, chance, jitter, pickOne, pickWeighted, random, seedChance, spread }
