// How high the land is, and what counts as its surface.
const { SIDES, canBeAt } = require('./clearance')
const { Moves } = require('./moves')
const { nodeAt } = require('./nodes')

/** One can stand under these and still be outdoors. */
const CANOPY =
  /_(log|leaves|stem|mushroom_block)$|^(bamboo|bee_nest|cocoa|mangrove_roots|creaking_heart|cactus|lily_pad|(flowering_)?azalea|(pale_)?moss_carpet|snow)$/
/** The land round a place is sampled this far out and this far apart. */
const [SURVEY_RADIUS, SURVEY_SPACING] = [15, 5]
/** Bedrock this high is that roof, or a wall round the world. */
const NETHER_ROOF = 127
const FURTHEST_SHORE = 96
/** A place is no pit if the bot can walk this far from it. */
const ROOM_TO_ROAM = 12
const MOST_ROAMED_CELLS = 700

const keyOf = (/** @type {number} */ x, /** @type {number} */ z) =>
  ((x & 0x3fff) << 14) | (z & 0x3fff)

/**
 * @param {Map<number, number>} known @param {number} key @param {() => number} find
 */
function remembered(known, key, find) {
  if (!known.has(key)) known.set(key, find())
  return Number(known.get(key))
}

class Ground {
  #heights = new Map()
  #levels = new Map()
  #shores = new Map()
  /** Cells from which the bot cannot walk away. @type {Set<number>} */
  #enclosed = new Set()

  /** @param {Terrain} terrain */
  constructor(terrain) {
    this.terrain = terrain
    this.onFoot = new Moves(terrain, {})
  }

  /**
   * The cell above the highest ground, roof or fluid of a column. NaN where that is unknown.
   * @param {number} x @param {number} z
   */
  heightAt(x, z) {
    return remembered(this.#heights, keyOf(x, z), () => {
      const column = this.terrain.column(x >> 4, z >> 4)
      const lowest = column?.minY ?? 0
      const sections = column?.sections ?? []
      const used = sections.findLastIndex((/** @type {any} */ one) => one?.solidBlockCount > 0)
      for (let y = lowest + used * 16 + 15; y >= lowest; y--) {
        const { empty, water, lava, name } = this.terrain.at(x, y, z)
        if (name === 'bedrock' && y >= NETHER_ROOF) return NaN
        if (water || lava || !(empty || CANOPY.test(name))) return y + 1
      }
      return NaN
    })
  }

  /** The median height of the land round a column. @param {number} x @param {number} z */
  levelAround(x, z) {
    return remembered(this.#levels, keyOf(x >> 2, z >> 2), () => {
      const heights = []
      for (let dx = -SURVEY_RADIUS; dx <= SURVEY_RADIUS; dx += SURVEY_SPACING) {
        for (let dz = -SURVEY_RADIUS; dz <= SURVEY_RADIUS; dz += SURVEY_SPACING) {
          heights.push(this.heightAt((x & ~3) + 2 + dx, (z & ~3) + 2 + dz))
        }
      }
      const known = heights.filter(Number.isFinite).sort((a, b) => a - b)
      return known[known.length >> 1] ?? NaN
    })
  }

  /** About how far dry land is. @param {number} x @param {number} z */
  #shoreDistance(x, z) {
    if (this.#isDry(x, z)) return 0
    return remembered(this.#shores, keyOf(x >> 1, z >> 1), () => {
      for (let distance = 2; distance < FURTHEST_SHORE; distance += 2) {
        for (let turn = 0; turn < 16; turn++) {
          const angle = (turn * Math.PI) / 8
          const [dx, dz] = [Math.cos(angle) * distance, Math.sin(angle) * distance]
          if (this.#isDry(Math.round(x + dx), Math.round(z + dz))) return distance
        }
      }
      return FURTHEST_SHORE
    })
  }

  /** @param {number} x @param {number} z */
  #isDry(x, z) {
    const height = this.heightAt(x, z)
    if (Number.isNaN(height)) return false
    const { water, lava } = this.terrain.at(x, height - 1, z)
    return !water && !lava
  }

  /**
   * A quick guess, for the game state: it does not look for a way out.
   * @param {{x: number, y: number, z: number}} feet
   */
  isBelow({ x, y, z }) {
    const isHigher = (/** @type {number} */ dx, /** @type {number} */ dz) =>
      this.heightAt(x + dx, z + dz) > y + 1 && this.#isDry(x + dx, z + dz)
    if (this.heightAt(x, z) > y + 1) return isHigher(0, 0) || this.heightAt(x, z) > y + ROOM_TO_ROAM
    const walled = SIDES.filter(([dx, dz]) =>
      [1, 3, 6, 10].some((far) => isHigher(dx * far, dz * far)),
    )
    return walled.length === SIDES.length
  }

  /** About how many levels lie between a node and the surface. @param {RouteNode} node */
  depthOf({ x, y, z }) {
    const height = Math.max(this.heightAt(x, z), this.levelAround(x, z) - 1)
    if (Number.isNaN(height)) return 1000
    // Under a lake, the way up leads sideways first.
    return Math.max(0, height - y) + 0.7 * this.#shoreDistance(x, z)
  }

  /**
   * Dry ground under the sky, not below the land around it, from which the bot can walk away.
   * @param {RouteNode} node
   */
  isSurface(node) {
    const { x, y, z } = node
    const above = y - this.heightAt(x, z)
    // Deep snow lifts the feet into the next cell.
    const isOnGround = above === 0 || (above === 1 && this.terrain.at(x, y - 1, z).name === 'snow')
    if (!isOnGround || !this.#isDry(x, z) || y < this.levelAround(x, z) - 1) return false
    return canBeAt(this.terrain, [x, y, z]) && this.#canRoam(nodeAt(x, y, z, node.height))
  }

  /** @param {RouteNode} start */
  #canRoam(start) {
    const seen = new Set([start.hash])
    const open = this.#enclosed.has(start.hash) ? [] : [start]
    for (let node = open.pop(); node; node = open.pop()) {
      const distance = Math.max(Math.abs(node.x - start.x), Math.abs(node.z - start.z))
      if (distance >= ROOM_TO_ROAM || seen.size > MOST_ROAMED_CELLS) return true
      for (const next of this.onFoot.getNeighbors(node)) {
        if (seen.has(next.hash) || this.#enclosed.has(next.hash)) continue
        seen.add(next.hash)
        open.push(next)
      }
    }
    for (const hash of seen) this.#enclosed.add(hash)
    return false
  }
}

module.exports = { Ground }
