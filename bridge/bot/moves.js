// The steps that a body can take from one cell. A cost of 1 is the time to walk one block.
// pathfinder's own Movements open no door, cannot swim up, and dig with tools that yield nothing.
const { holds } = require('./sight')

/**
 * @typedef {import('./session').Triple} Triple
 * @typedef {object} Node
 * @property {number} x
 * @property {number} y the cell of the feet
 * @property {number} z
 * @property {number} hash
 * @property {number} cost
 * @property {Triple[]} dig what must be broken first, from the top down
 * @property {number} heading the index of the side that it was entered towards, or -1
 * @typedef {object} Digging
 * @property {Record<string, number>} seconds for each block that may be broken
 * @property {string[]} falling
 * @property {string[]} natural what may rest on a block that is broken
 * @property {import('./sight').Box[]} spared
 * @property {boolean} keepStairs whether to go round the steps of a staircase
 * @typedef {{maxDrop?: number, digging?: Digging | null, avoid?: Triple[]}} Rules
 */

const SIDES = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
]
const BLOCKS_PER_SECOND = 4.3
const HIGHEST_JUMP = 1.2
const DEEPEST_DIVE = 12
const COST = { jump: 1, swim: 2, underWater: 8, besideLava: 8, door: 2, climb: 1.5, eachDig: 1 }
const COST_OF_A_LOST_STEP = 40
/** @type {Triple[]} */
const NOTHING = []

/**
 * Unique within 1,024 blocks of each other, which is more than a server sends.
 * @param {number} x
 * @param {number} y
 * @param {number} z
 */
function hashOf(x, y, z) {
  return ((x & 1023) << 20) | ((z & 1023) << 10) | (y & 1023)
}

class Moves {
  /**
   * @param {import('./terrain').Terrain} terrain
   * @param {Rules} rules
   */
  constructor(terrain, { maxDrop = 3, digging, avoid = [] }) {
    this.terrain = terrain
    this.maxDrop = maxDrop
    this.digging = digging
    this.falling = new Set(digging?.falling)
    this.natural = new Set(digging?.natural)
    this.avoided = new Set(avoid.map((cell) => hashOf(...cell)))
  }

  /**
   * The height at which a body rests in a cell, or undefined if it would fall.
   * @param {number} x
   * @param {number} y
   * @param {number} z
   */
  restingHeight(x, y, z) {
    const { floor } = this.terrain.at(x, y - 1, z)
    if (floor) return y - 1 + floor
    const feet = this.terrain.at(x, y, z)
    return feet.water || feet.climbable ? y : undefined
  }

  /** @param {Triple} cell */
  canBeAt([x, y, z]) {
    const fits = (/** @type {number} */ up) => {
      const { clear, door } = this.terrain.at(x, y + up, z)
      return clear || door
    }
    return fits(0) && fits(1) && this.restingHeight(x, y, z) !== undefined
  }

  /**
   * The name that pathfinder's search calls.
   * @param {Node} from
   */
  getNeighbors(from) {
    /** @type {Node[]} */
    const found = []
    const height = this.restingHeight(from.x, from.y, from.z) ?? from.y
    for (let heading = 0; heading < 4; heading++) {
      for (const rise of [0, 1, -1]) this.#step(found, from, height, heading, rise)
      this.#drop(found, from, heading)
      this.#diagonal(found, from, height, heading)
    }
    this.#swimOrClimb(found, from)
    return found
  }

  /**
   * @param {Node[]} found
   * @param {Node} from
   * @param {number} height
   * @param {number} heading
   * @param {number} rise
   */
  #step(found, from, height, heading, rise) {
    const [x, y, z] = [from.x + SIDES[heading][0], from.y + rise, from.z + SIDES[heading][1]]
    const rest = this.restingHeight(x, y, z)
    if (rest === undefined || rest - height > HIGHEST_JUMP) return
    if (rise > 0 && !this.terrain.at(x, y - 1, z).floor) return
    /** @type {Triple[]} */
    const way = rise > 0 ? [[from.x, from.y + 2, from.z]] : []
    for (let up = rise < 0 ? 2 : 1; up >= 0; up--) way.push([x, y + up, z])
    let cost = 1 + (rest - height > 0.6 ? COST.jump : 0) + (rise < 0 ? 0.2 : 0)
    let dig = NOTHING
    for (const cell of way) {
      const kind = this.terrain.at(cell[0], cell[1], cell[2])
      if (kind.clear) continue
      if (kind.door && cell[0] === x && cell[2] === z) {
        cost += COST.door
        continue
      }
      // A staircase that turns straight back would undercut the way home.
      const turnsBack = from.dig.length > 0 && (from.heading + 2) % 4 === heading
      const seconds = turnsBack ? undefined : this.#secondsToBreak(cell, dig)
      if (seconds === undefined) return
      cost += COST.eachDig + seconds * BLOCKS_PER_SECOND
      // The search knows only its own route, and the way home was dug by earlier ones.
      if (cell[1] >= from.y && this.#isKeptStep(cell)) cost += COST_OF_A_LOST_STEP
      dig = [...dig, cell]
    }
    if (dig.length && this.terrain.at(from.x, from.y, from.z).water) return
    this.#add(found, [x, y, z], cost, dig, heading)
  }

  /**
   * Only under a low roof. On open ground every block is a floor, and the search would flood it.
   * @param {Triple} cell
   */
  #isKeptStep([x, y, z]) {
    if (!this.digging?.keepStairs || !this.canBeAt([x, y + 1, z])) return false
    return this.terrain.at(x, y + 3, z).full || this.terrain.at(x, y + 4, z).full
  }

  /**
   * A forecast of the worker's safety checks, which have the last word on every block.
   * @param {Triple} cell
   * @param {Triple[]} dugBefore
   */
  #secondsToBreak(cell, dugBefore) {
    const { terrain, digging } = this
    if (!digging) return undefined
    const [x, y, z] = cell
    const { name, properties } = terrain.at(x, y, z)
    const seconds = digging.seconds[name]
    if (seconds === undefined || String(properties.persistent) === 'true') return undefined
    if (this.avoided.has(hashOf(x, y, z))) return undefined
    const above = terrain.at(x, y + 1, z)
    const isAboveGone = dugBefore.some((gone) => hashOf(...gone) === hashOf(x, y + 1, z))
    if (!isAboveGone && (this.falling.has(above.name) || !this.natural.has(above.name))) {
      return undefined
    }
    for (const kind of [above, ...SIDES.map(([dx, dz]) => terrain.at(x + dx, y, z + dz))]) {
      if (kind.water || kind.lava || !kind.loaded) return undefined
    }
    return digging.spared.some((box) => holds(box, cell)) ? undefined : seconds
  }

  /**
   * @param {Node[]} found
   * @param {Node} from
   * @param {number} heading
   */
  #drop(found, from, heading) {
    if (this.maxDrop < 2) return
    const [x, z] = [from.x + SIDES[heading][0], from.z + SIDES[heading][1]]
    for (let fall = -1; fall <= DEEPEST_DIVE; fall++) {
      const y = from.y - fall
      const kind = this.terrain.at(x, y, z)
      if (!kind.clear) return
      const rest = fall < 0 ? undefined : this.restingHeight(x, y, z)
      if (rest === undefined) continue
      const isSafe = kind.water || from.y - rest <= this.maxDrop
      // It cannot be walked back, so a short way round is preferred.
      if (fall > 1 && isSafe) this.#add(found, [x, y, z], 1 + 2 * fall, NOTHING, heading)
      return
    }
  }

  /**
   * @param {Node[]} found
   * @param {Node} from
   * @param {number} height
   * @param {number} heading
   */
  #diagonal(found, from, height, heading) {
    const [first, second] = [SIDES[heading], SIDES[(heading + 1) % 4]]
    const [x, y, z] = [from.x + first[0] + second[0], from.y, from.z + first[1] + second[1]]
    const rest = this.restingHeight(x, y, z)
    if (rest === undefined || Math.abs(rest - height) > 0.5) return
    for (let corner = 0; corner < 4; corner++) {
      const [cornerX, cornerZ] = [corner & 1 ? x : from.x, corner & 2 ? z : from.z]
      const feet = this.terrain.at(cornerX, y, cornerZ)
      if (!feet.clear || feet.climbable || !this.terrain.at(cornerX, y + 1, cornerZ).clear) return
      if (this.restingHeight(cornerX, y, cornerZ) === undefined) return
    }
    this.#add(found, [x, y, z], Math.SQRT2, NOTHING, -1)
  }

  /**
   * @param {Node[]} found
   * @param {Node} from
   */
  #swimOrClimb(found, { x, y, z }) {
    for (const rise of [1, -1]) {
      const next = this.terrain.at(x, y + rise, z)
      const holds = next.climbable || next.water
      if (holds && next.clear && this.terrain.at(x, y + rise + 1, z).clear) {
        this.#add(found, [x, y + rise, z], COST.climb, NOTHING, -1)
      }
    }
  }

  /**
   * @param {Node[]} found
   * @param {Triple} cell
   * @param {number} cost
   * @param {Triple[]} dig
   * @param {number} heading
   */
  #add(found, [x, y, z], cost, dig, heading) {
    const hash = hashOf(x, y, z)
    if (this.avoided.has(hash)) return
    const { terrain } = this
    const isUnderWater = terrain.at(x, y + 1, z).water
    // Water is crossed at its surface. Diving is only for getting out from under something.
    if (isUnderWater && !this.mayDive) return
    let extra = isUnderWater ? COST.underWater : terrain.at(x, y, z).water ? COST.swim : 0
    for (const [dx, dz] of SIDES) {
      const isHot = terrain.at(x + dx, y, z + dz).harmful || terrain.at(x + dx, y - 1, z + dz).lava
      if (isHot) extra += COST.besideLava
    }
    found.push({ x, y, z, hash, cost: cost + extra, dig, heading })
  }

  /** Set for a route that starts under water. */
  mayDive = false
}

exports.Moves = Moves
exports.hashOf = hashOf
