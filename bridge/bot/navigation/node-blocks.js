// The blocks round one node of a route search, as they will be when the route has got there.

/**
 * @typedef {[x: number, y: number, z: number, kind: Kind]} Change
 */

/** Steps further back than this seldom come near again, and a walk notices when one does. */
const STEPS_REMEMBERED = 12

class NodeBlocks {
  // A box of 8 by 16 by 8 cells. A slot is valid while its stamp is the present one.
  /** @type {Kind[]} */
  #kinds = new Array(1024)
  #stamps = new Uint32Array(1024)
  #stamp = 0
  #x = NaN
  #y = NaN
  #z = NaN

  /** @param {Terrain} terrain */
  constructor(terrain) {
    this.terrain = terrain
  }

  /** @param {RouteNode} node */
  focus(node) {
    this.#stamp++
    this.#x = node.x - 4
    this.#y = node.y - 8
    this.#z = node.z - 4
    /** @type {RouteNode | undefined} */
    let earlier = node
    for (let back = 0; earlier && back < STEPS_REMEMBERED; back++, earlier = earlier.parent) {
      for (const [x, y, z, kind] of earlier.changes) {
        const slot = this.#slot(x, y, z)
        if (slot < 0 || this.#stamps[slot] === this.#stamp) continue
        this.#stamps[slot] = this.#stamp
        this.#kinds[slot] = kind
      }
    }
  }

  /** @param {number} x @param {number} y @param {number} z */
  at(x, y, z) {
    const slot = this.#slot(x, y, z)
    if (slot < 0) return this.terrain.at(x, y, z)
    if (this.#stamps[slot] !== this.#stamp) {
      this.#stamps[slot] = this.#stamp
      this.#kinds[slot] = this.terrain.at(x, y, z)
    }
    return this.#kinds[slot]
  }

  /**
   * @template T
   * @param {Change[]} changes in force only while `judge` runs
   * @param {() => T} judge
   */
  supposing(changes, judge) {
    const before = changes.map(([x, y, z]) => this.at(x, y, z))
    for (const [x, y, z, kind] of changes) this.#kinds[this.#slot(x, y, z)] = kind
    const verdict = judge()
    for (const [index, [x, y, z]] of changes.entries()) {
      this.#kinds[this.#slot(x, y, z)] = before[index]
    }
    return verdict
  }

  /** @param {number} x @param {number} y @param {number} z */
  #slot(x, y, z) {
    const dx = x - this.#x
    const dy = y - this.#y
    const dz = z - this.#z
    const isInside = dx >= 0 && dx < 8 && dz >= 0 && dz < 8 && dy >= 0 && dy < 16
    return isInside ? (dy << 6) | (dz << 3) | dx : -1
  }
}

exports.STEPS_REMEMBERED = STEPS_REMEMBERED
exports.NodeBlocks = NodeBlocks
