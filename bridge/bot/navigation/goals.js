// Where a route may end, in the form that pathfinder's search takes.
const { SLACK } = require('./block-kinds')
const { canBeAt, restingHeight } = require('./clearance')
const { Ground } = require('./ground-height')
const { canJumpAt, canMake, clicksFor } = require('../interaction/placement-clicks')
const { leanFor } = require('../interaction/sneak-edge')
const { EYE_HEIGHT, REACH, aimAt, centreOf, clearLine, distance } = require('../sensing/sight')

/**
 * @typedef {import('./moves').Moves} Moves
 * @typedef {object} Goal
 * @property {(node: RouteNode) => number} heuristic
 * @property {(node: RouteNode) => boolean} isEnd
 * @property {number} [weight] the cost that the search should expect for each unit of the estimate
 * @property {Triple} [target] which of several targets was reached
 */

const BUCKET = 8
/** With more targets than this, an estimate costs more than it saves. */
const MOST_ESTIMATED = 48
/** The furthest that a walk may end from the middle of its last cell, in x and z. */
const CORNERS = [-SLACK, SLACK].flatMap((dx) => [-SLACK, SLACK].map((dz) => [dx, dz]))
/** From the feet to the middle of the cell: the arm, the eye's height, and the far side of a support. */
const FARTHEST_PLACED = REACH + 3.5

/**
 * The fewest steps to the nearest of some points, less the `range` at which they are reached.
 * @param {Triple[]} points
 * @param {number} range
 * @returns {Goal['heuristic']}
 */
function estimate(points, range) {
  if (points.length > MOST_ESTIMATED) return () => 0
  return (node) => {
    let least = Infinity
    for (const [x, y, z] of points) {
      const [dx, dz] = [Math.abs(x - node.x - 0.5), Math.abs(z - node.z - 0.5)]
      const across = Math.max(dx, dz) + (Math.SQRT2 - 1) * Math.min(dx, dz)
      const up = Math.abs(y - node.y)
      least = Math.min(least, Math.max(across, up) + 0.2 * Math.min(across, up))
    }
    return Math.max(0, least - range)
  }
}

/**
 * @param {RouteNode} node
 * @returns {Triple}
 */
const footOf = ({ x, y, z }) => [x + 0.5, y, z + 0.5]

/**
 * Finds the cells near a node without going through them all.
 * @param {Triple[]} cells
 */
function bucketed(cells) {
  const keyOf = (/** @type {number} */ x, /** @type {number} */ z) =>
    ((Math.floor(x / BUCKET) & 0xfff) << 12) | (Math.floor(z / BUCKET) & 0xfff)
  /** @type {Map<number, Triple[]>} */
  const buckets = new Map()
  for (const cell of cells) {
    for (const dx of [-BUCKET, 0, BUCKET]) {
      for (const dz of [-BUCKET, 0, BUCKET]) {
        const key = keyOf(cell[0] + dx, cell[2] + dz)
        buckets.get(key)?.push(cell) ?? buckets.set(key, [cell])
      }
    }
  }
  return (/** @type {RouteNode} */ { x, z }) => buckets.get(keyOf(x, z)) ?? []
}

/**
 * Whether the block is in sight from anywhere that a walk to this node may end.
 * @param {Moves} moves
 * @param {RouteNode} node
 * @param {Triple} cell
 * @param {number} range
 */
function sees(moves, { x, y, z, height: feet }, cell, range) {
  if (Math.abs(cell[1] - y - 1) > range + 1) return false
  const height = feet + EYE_HEIGHT
  if (distance([x + 0.5, height, z + 0.5], centreOf(cell)) > range + 0.9) return false
  return CORNERS.every(([dx, dz]) =>
    aimAt(moves.terrain, [x + 0.5 + dx, height, z + 0.5 + dz], cell, range),
  )
}

/**
 * @param {Moves} moves
 * @param {RouteNode} node
 */
function isDry({ terrain }, { x, y, z, inHarm }) {
  return !inHarm && terrain.at(x, y - 1, z).floor > 0 && !terrain.at(x, y, z).water
}

/**
 * Where a block can be placed: from anywhere that a walk may end, or from over the cell's edge.
 * @param {Terrain} terrain
 * @param {Wire.PlaceRequest} placement
 * @param {boolean} plainly with no jump and no leaning
 * @returns {Goal}
 */
function placeGoal(terrain, placement, plainly) {
  const clicks = clicksFor(terrain, placement)
  const centre = centreOf(placement.cell)
  /** @type {(feet: Triple, jumping: boolean) => boolean} */
  const canClick = (feet, jumping) =>
    clicks.some((click) => canMake(terrain, { feet, range: REACH, jumping }, click))
  /** @param {Triple} feet */
  const servesAt = (feet) =>
    canClick(feet, false) || (!plainly && canJumpAt(terrain, feet) && canClick(feet, true))
  return {
    heuristic: estimate([centre], REACH),
    isEnd({ x, y, z }) {
      if (distance([x + 0.5, y, z + 0.5], centre) > FARTHEST_PLACED) return false
      const height = restingHeight(terrain, x, y, z) ?? y
      return (
        CORNERS.every(([dx, dz]) => servesAt([x + 0.5 + dx, height, z + 0.5 + dz])) ||
        (!plainly && Boolean(leanFor(terrain, [x + 0.5, height, z + 0.5], clicks)))
      )
    },
  }
}

/** @type {{[Kind in RouteGoal['kind']]: (moves: Moves, spec: RouteGoal & {kind: Kind}) => Goal}} */
const goals = {
  /** Within `range` of any of the `points`. */
  near: (_, { points, range }) => ({
    heuristic: estimate(points, range),
    isEnd(node) {
      const isNear = (/** @type {Triple} */ point) => distance(footOf(node), point) <= range + 1e-6
      this.target = points.find(isNear)
      return Boolean(this.target)
    },
  }),

  /** From where an item can be thrown to the feet of someone at `point`. */
  throw: ({ terrain }, { point, nearest, furthest }) => ({
    heuristic: estimate([point], furthest),
    isEnd(node) {
      const [x, y, z] = footOf(node)
      const across = Math.hypot(x - point[0], z - point[2])
      if (across < nearest || across > furthest || Math.abs(y - point[1] - 0.4) > 1) return false
      return clearLine(terrain, [x, y + 1.3, z], [point[0], point[1] + 0.4, point[2]])
    },
  }),

  /** Where one of the `cells` can be touched, without standing on it. */
  reach(moves, { cells, dry }) {
    const near = bucketed(cells)
    return {
      heuristic: estimate(cells.map(centreOf), moves.digging ? 1 : REACH),
      isEnd(node) {
        if (dry && moves.terrain.at(node.x, node.y, node.z).water) return false
        this.target = near(node).find((cell) => {
          const [dx, dy, dz] = [cell[0] - node.x, cell[1] - node.y, cell[2] - node.z]
          if (!dx && !dz && dy < 2) return false
          // Rock that the route itself removes still blocks the view here.
          const isBeside = Math.abs(dx) + Math.abs(dz) === 1 && (dy === 0 || dy === 1)
          return isBeside || sees(moves, node, cell, REACH)
        })
        return Boolean(this.target)
      },
    }
  },

  place: ({ terrain }, placement) => placeGoal(terrain, placement, false),

  /** Where one of several blocks can be placed. */
  placeAny({ terrain }, { placements, plainly }) {
    const each = placements.map((one) => placeGoal(terrain, one, Boolean(plainly)))
    const centres = placements.map(({ cell }) => centreOf(cell))
    return {
      heuristic: estimate(centres, REACH),
      isEnd(node) {
        this.target = placements[each.findIndex((goal) => goal.isEnd(node))]?.cell
        return Boolean(this.target)
      },
    }
  },

  /** Where an item at one of the `points` is picked up, with a margin inside the server's box. */
  pickup: (_, { points }) => ({
    heuristic: estimate(points, 1),
    isEnd(node) {
      const [x, y, z] = footOf(node)
      this.target = points.find(
        ([itemX, itemY, itemZ]) =>
          Math.max(Math.abs(itemX - x), Math.abs(itemZ - z)) <= 1.1 &&
          itemY >= y - 0.5 &&
          itemY <= y + 2.1,
      )
      return Boolean(this.target)
    },
  }),

  /** Dry ground within `range` of a column, at any height. */
  column: (moves, { x, z, range }) => ({
    heuristic: (node) => Math.max(0, Math.hypot(node.x - x, node.z - z) - range),
    isEnd: (node) => Math.hypot(node.x - x, node.z - z) <= range && isDry(moves, node),
  }),

  /** Dry ground at a height, anywhere. */
  level: (moves, { y }) => ({
    heuristic: (node) => Math.abs(node.y - y) * 1.5,
    isEnd: (node) => node.y === y && isDry(moves, node),
  }),

  away: (moves, { point, range }) => ({
    heuristic: (node) => Math.max(0, range - distance(footOf(node), point)) * 2,
    isEnd: (node) => distance(footOf(node), point) >= range && isDry(moves, node),
  }),

  land: (moves) => ({
    heuristic: () => 0,
    isEnd: (node) => isDry(moves, node) && canBeAt(moves.terrain, [node.x, node.y, node.z]),
  }),

  /** Out of a cave, a mine or a pit. */
  surface(moves) {
    const ground = new Ground(moves.terrain)
    return {
      // A level of stairs takes three digs. An estimate below that would try every cell.
      weight: moves.digBuildMoves ? 1.8 * moves.digBuildMoves.costInRock : 2.5,
      heuristic: (node) => ground.depthOf(node),
      isEnd: (node) => ground.isSurface(node),
    }
  },

  air: ({ terrain }) => ({
    heuristic: () => 0,
    isEnd: ({ x, y, z }) => !terrain.at(x, y + 1, z).water,
  }),
}

/** @param {Moves} moves @param {RouteGoal} spec */
function goalFor(moves, spec) {
  return /** @type {(moves: Moves, spec: RouteGoal) => Goal} */ (goals[spec.kind])(moves, spec)
}

module.exports = { bucketed, goalFor, sees }
