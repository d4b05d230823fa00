/** A whole number from `least` to `most`. @param {number} least @param {number} most */
const between = (least, most) => least + Math.floor(Math.random() * (most - least + 1))

/** 1 with the given probability, else 0. @param {number} probability */
const chance = (probability) => Number(Math.random() < probability)

/** Evenly within `reach` of zero. @param {number} reach */
const jitter = (reach) => (Math.random() * 2 - 1) * reach

module.exports = { between, chance, jitter }
