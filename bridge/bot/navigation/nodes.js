// A node of the route search: a place to stand, and the step that leads there.

/**
 * @typedef {object} RouteNode
 * @property {number} x
 * @property {number} y the cell of the feet
 * @property {number} z
 * @property {number} height of the feet
 * @property {number} hash
 * @property {number} cost of the step
 * @property {RouteNode | undefined} parent
 * @property {number} top the highest that the feet must be during the step
 * @property {boolean} jumps
 * @property {boolean} leaps over a gap
 * @property {boolean} plain no block on the way needs aim
 * @property {Triple[]} dig what must be broken first, from the top down
 * @property {Triple | undefined} place where a block must then be put
 * @property {Change[]} changes all that the step does to the world
 * @property {number} [ticks] that this work takes
 * @property {number} air ticks of it that are left
 * @property {number} blocks left to build with
 * @property {boolean} inHarm
 */

/** @type {never[]} */
const NOTHING = []

/**
 * Unique within 1,024 blocks of each other, which is more than a server sends.
 * @param {number} x @param {number} y @param {number} z
 */
function hashOf(x, y, z) {
  return ((x & 1023) << 20) | ((z & 1023) << 10) | (y & 1023)
}

/**
 * @param {number} x @param {number} y @param {number} z @param {number} height
 * @returns {RouteNode}
 */
function nodeAt(x, y, z, height) {
  return {
    x,
    y,
    z,
    height,
    hash: hashOf(x, y, z),
    cost: 0,
    parent: undefined,
    top: height,
    jumps: false,
    leaps: false,
    plain: true,
    dig: NOTHING,
    place: undefined,
    changes: NOTHING,
    air: Infinity,
    blocks: 0,
    inHarm: false,
  }
}

module.exports = { NOTHING, hashOf, nodeAt }
