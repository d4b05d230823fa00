// How a mob finds its way: A* over cells, which steps up one block and drops at most three.
// @ts-expect-error pathfinder declares no types for its parts
const Heap = require('mineflayer-pathfinder/lib/heap')
const { Vec3 } = require('vec3')
const { fluidIn, perState } = require('../data/blocks')

/** @typedef {{x: number, y: number, z: number, cost: number, left: number, f: number, from?: Node}} Node */

const [OPEN, WATER, SOLID, BARRED] = [0, 1, 2, 3]
const HARMFUL = /^(lava|(soul_)?(camp)?fire|cactus|sweet_berry_bush|powder_snow)$/
const MAX_DROP = 3
const WATER_COST = 8
/** The game tries this many cells for each block of a mob's follow range. */
const CELLS_PER_BLOCK = 16
const USUAL_RANGE = 16
const EAGERNESS = 1.5
const STEPS = [-1, 0, 1].flatMap((dx) => [-1, 0, 1].map((dz) => [dx, dz])).toSpliced(4, 1)

const kindOf = perState((block) => {
  const top = Math.max(0, ...block.shapes.map((shape) => shape[4]))
  if (HARMFUL.test(block.name) || top > 1) return BARRED
  if (top > 0.2 && !(block.name.endsWith('_door') && block.props.open === 'true')) return SOLID
  return fluidIn(block) ? WATER : OPEN
})

/**
 * The middles of the cells on the way, the first one last. Where there is no way, they lead as
 * near to the point as was found.
 * @param {Mob} mob @param {Vec3} point
 */
function findPath({ game: { terrain }, position, height, species }, point) {
  const isTall = height > 1
  const end = point.floored()
  /** @type {(x: number, y: number, z: number) => number} */
  const at = (x, y, z) => kindOf(terrain.get(x, y, z))
  /** @type {(x: number, y: number, z: number) => boolean} */
  const fits = (x, y, z) => at(x, y, z) <= WATER && !(isTall && at(x, y + 1, z) > WATER)

  /** The level at which a step from a node ends. @param {Node} from @param {number} x @param {number} z */
  function levelAt(from, x, z) {
    const { y } = from
    if (!fits(x, y, z)) {
      const canJump = at(x, y, z) === SOLID && fits(x, y + 1, z) && fits(from.x, y + 1, from.z)
      return canJump ? y + 1 : null
    }
    for (let level = y; level >= y - MAX_DROP; level--) {
      const floor = at(x, level - 1, z)
      if (floor === SOLID || at(x, level, z) === WATER) return level
      if (floor === BARRED) break
    }
    return null
  }

  /** @type {(x: number, y: number, z: number, cost: number, from?: Node) => Node} */
  function node(x, y, z, cost, from) {
    const left = Math.sqrt((x - end.x) ** 2 + (y - end.y) ** 2 + (z - end.z) ** 2)
    return { x, y, z, cost, left, f: cost + EAGERNESS * left, from }
  }

  let best = node(Math.floor(position.x), Math.floor(position.y + 0.5), Math.floor(position.z), 0)
  /** @type {Set<number>} */
  const seen = new Set()
  const open = new Heap()
  open.push(best)
  let budget = CELLS_PER_BLOCK * (species.followRange ?? USUAL_RANGE)
  while (budget-- > 0 && !open.isEmpty() && best.left > 0) {
    /** @type {Node} */
    const from = open.pop()
    if (from.left < best.left) best = from
    for (const [dx, dz] of STEPS) {
      const [x, z] = [from.x + dx, from.z + dz]
      if (dx && dz && !(fits(x, from.y, from.z) && fits(from.x, from.y, z))) continue
      const y = levelAt(from, x, z)
      const key = ((x & 255) << 17) | ((z & 255) << 9) | ((y ?? 0) & 511)
      if (y === null || seen.has(key)) continue
      seen.add(key)
      const cost = (dx && dz ? Math.SQRT2 : 1) + (at(x, y, z) === WATER ? WATER_COST : 0)
      open.push(node(x, y, z, from.cost + cost, from))
    }
  }
  const path = []
  for (let step = best; step.from; step = step.from)
    path.push(new Vec3(step.x + 0.5, step.y, step.z + 0.5))
  return { path, arrives: best.left <= 1 }
}

module.exports = { findPath }
