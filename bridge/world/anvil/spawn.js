// Where players start in a save.

const { Vec3 } = require('vec3')
const { AIR, blockOf, fluidIn } = require('../data/blocks')
const { MAX_Y, MIN_Y } = require('../geometry')
const { warn } = require('../notices')
const { indexInSection, sectionAt } = require('../terrain/sections')
const { chunkAt, findMiddle, nearestFirst, square } = require('./middle')

/** In chunks. */
const SEARCH_RADIUS = 16
const NETHER_ROOF = 127
const GROUND =
  /^(grass_block|(coarse_|rooted_)?dirt|dirt_path|podzol|mycelium|(pale_)?moss_block|(red_)?sand|gravel|snow_block|stone|(\w+_)?(?<!glazed_)terracotta|netherrack|\w+_nylium|soul_soil|basalt|blackstone|end_stone)$/
const HARMFUL =
  /^(powder_snow|sweet_berry_bush|(soul_)?(camp)?fire|cobweb|wither_rose|cactus|magma_block)$/

/** @param {Block} block */
const isLeaves = ({ name }) => name.endsWith('_leaves')

/** Whether a player can be in it. Carpets and thin snow only lift the feet. @param {Block} block */
const isOpen = (block) =>
  block.shapes.every((box) => box[4] <= 1 / 8) && !fluidIn(block) && !HARMFUL.test(block.name)

/** @param {Block} block */
const isFloor = (block) =>
  block.shapes.length > 0 && !isOpen(block) && !isLeaves(block) && !HARMFUL.test(block.name)

class Survey {
  /** @param {ChunkSource} source */
  constructor(source) {
    this.source = source
  }

  /** @param {number} x @param {number} z @returns {(y: number) => Block} */
  #column(x, z) {
    const { sections } = this.source.chunk(chunkAt({ x, z }))
    return (y) =>
      y < MIN_Y || y > MAX_Y ? AIR : blockOf(sections[sectionAt(y)][indexInSection(x, y, z)])
  }

  /** @param {Vec3} feet */
  canStand({ x, y, z }) {
    const at = this.#column(x, z)
    return y < MAX_Y && isFloor(at(y - 1)) && isOpen(at(y)) && isOpen(at(y + 1))
  }

  /**
   * The place above the highest block, looking through leaves and under the Nether's roof.
   * @param {number} x @param {number} z @returns {{feet: Vec3, floor: Block}}
   */
  surface(x, z) {
    const at = this.#column(x, z)
    let y = MAX_Y
    const sink = (/** @type {(block: Block) => boolean} */ through) => {
      while (y > MIN_Y && through(at(y))) y--
    }
    const isClear = (/** @type {Block} */ block) => block.isAir || isOpen(block) || isLeaves(block)
    sink(isClear)
    if (y === NETHER_ROOF && at(y).name === 'bedrock') {
      sink((block) => !block.isAir)
      sink(isClear)
    }
    return { feet: new Vec3(x, y + 1, z), floor: at(y) }
  }

  /** Natural ground that is level all round: no roof, treetop, pit or ledge. @param {number} x @param {number} z */
  isGoodGround(x, z) {
    const { feet, floor } = this.surface(x, z)
    if (!GROUND.test(floor.name) || !this.canStand(feet)) return false
    return square({ x, z }, 1).every((beside) => {
      const other = this.surface(beside.x, beside.z).feet
      return Math.abs(other.y - feet.y) <= 1 && this.canStand(other)
    })
  }

  /** Good ground near a place, or else anything dry. @param {{x: number, z: number}} centre @returns {Vec3 | null} */
  groundNear(centre) {
    const home = chunkAt(centre)
    let dry = null
    for (const chunk of nearestFirst(square(home, SEARCH_RADIUS), home)) {
      if (!this.source.hasLand(chunk)) continue
      const cells = Array.from({ length: 256 }, (_, i) => ({
        x: chunk.x * 16 + (i & 15),
        z: chunk.z * 16 + (i >> 4),
      }))
      for (const { x, z } of nearestFirst(cells, centre)) {
        const { feet } = this.surface(x, z)
        if (!this.canStand(feet)) continue
        if (this.isGoodGround(x, z)) return feet
        dry ??= feet
      }
    }
    return dry
  }
}

/**
 * @param {ChunkSource} source @param {Vec3 | null} named the save's own spawn
 * @returns {Vec3 | null} null if the save has no land
 */
function findSpawn(source, named) {
  const survey = new Survey(source)
  let centre = named
  if (centre && source.hasLand(chunkAt(centre))) {
    // The game too moves a spawn that is buried or in the air to the surface.
    const places = [centre, survey.surface(centre.x, centre.z).feet]
    const own = places.find((feet) => survey.canStand(feet))
    if (own) return own
  } else {
    const middle = findMiddle(source)
    if (!middle) return null
    if (named) warn('The save has no land at its own spawn, so players start in the middle.')
    centre = new Vec3(middle.x * 16 + 8, 0, middle.z * 16 + 8)
  }
  const ground = survey.groundNear(centre)
  if (!ground) warn(`There is no dry ground within ${SEARCH_RADIUS * 16} blocks of the spawn.`)
  return ground ?? survey.surface(centre.x, centre.z).feet
}

module.exports = { findSpawn }
