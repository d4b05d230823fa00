// Everything here depends only on its arguments, so chunks come out the same in any order.

/** @param {number} seed @param {number} x @param {number} y @param {number} z @returns {number} 32 well-mixed bits */
function hash(seed, x, y, z) {
  let h = Math.imul(seed ^ x, 0x9e3779b1)
  h = Math.imul(h ^ (h >>> 15) ^ y, 0x85ebca6b)
  h = Math.imul(h ^ (h >>> 13) ^ z, 0xc2b2ae35)
  h = Math.imul(h ^ (h >>> 16), 0x27d4eb2f)
  return (h ^ (h >>> 15)) >>> 0
}

/** A seed of its own for one feature of a world. @param {number} seed @param {string} feature */
function seedFor(seed, feature) {
  const whole = hash(1, seed % 2 ** 32, Math.trunc(seed / 2 ** 32), 0)
  return [...feature].reduce((mixed, letter) => hash(mixed, letter.charCodeAt(0), 0, 0), whole)
}

/** A stream of numbers from 0 up to 1 that belongs to one place. @param {number} seed @param {number} x @param {number} z */
function randomAt(seed, x, z) {
  let drawn = 0
  return () => hash(seed, x, drawn++, z) / 2 ** 32
}

/** @param {number} a @param {number} b @param {number} t */
const mix = (a, b, t) => a + (b - a) * t

/** @param {number} t */
const ease = (t) => t * t * (3 - 2 * t)

/**
 * Smooth noise from -1 to 1.
 * @param {number} seed @param {number} width of a bump, in blocks @param {number} [height]
 * @returns {(x: number, z: number, y?: number) => number}
 */
function noise(seed, width, height = width) {
  // Without a shift, every seed would have a peak or a pit exactly at the origin.
  const shift = (seed % 1000) / 1000
  return (x, z, y = 0) => {
    const [u, v, w] = [x / width + shift, y / height, z / width + shift * 7]
    const [i, j, k] = [Math.floor(u), Math.floor(v), Math.floor(w)]
    /** @param {number} dj @param {number} dk */
    const edge = (dj, dk) =>
      mix(hash(seed, i, j + dj, k + dk), hash(seed, i + 1, j + dj, k + dk), ease(u - i))
    /** @param {number} dj */
    const layer = (dj) => mix(edge(dj, 0), edge(dj, 1), ease(w - k))
    return (v === j ? layer(0) : mix(layer(0), layer(1), ease(v - j))) / 2 ** 31 - 1
  }
}

module.exports = { hash, seedFor, randomAt, mix, noise }
