// Plans routes with pathfinder's A*. The limit is a number of cells, not a time, so that a busy
// machine finds the same routes, only later.
const timers = require('node:timers/promises')
// @ts-expect-error pathfinder declares no types for its parts
const AStar = require('mineflayer-pathfinder/lib/astar')
const { bucketed, goalFor, sees } = require('./goals')
const { AIR, Moves } = require('./moves')
const { REACH, aimAt, eyeOf } = require('../sensing/sight')
const { startOf } = require('./start-node')

const SLICE_MS = 10
const MOST_CELLS = 40_000
/** A dug step costs several walked ones. An estimate that ignored this would try every cell. */
const DIGGING_WEIGHT = 6
const BUILDING_WEIGHT = 3
/** A dive must leave enough to do something down there, and to come back. */
const AIR_AT_GOAL = 170
const TOO_HUNGRY_TO_RUN = 7
const SIGHT_RANGE = 6

/**
 * `found` says whether the steps reach the goal. If not, they lead as near to it as was possible.
 * @type {AsyncHandler<'route'>}
 */
async function route({ bot, chunks, turns, vitals }, { goal: spec, rules, budget }, signal) {
  const terrain = chunks.terrain()
  if (spec.kind === 'reach') {
    const eye = eyeOf(bot)
    const target = spec.cells.find((cell) => aimAt(terrain, eye, cell, REACH))
    if (target && !spec.step_off) return { found: true, start: null, steps: [], target }
  }
  const moves = new Moves(terrain, rules)
  const goal = goalFor(moves, spec)
  const weight =
    goal.weight ?? (rules.digging ? DIGGING_WEIGHT : rules.building ? BUILDING_WEIGHT : 1.001)
  const start = startOf(bot, moves)
  start.air = (vitals.oxygen / 20) * AIR.full
  start.blocks = rules.building?.blocks ?? 0
  if (bot.food <= TOO_HUNGRY_TO_RUN) moves.widestGap = 1
  moves.isDrowning = spec.kind === 'air'
  /** @type {typeof goal} */
  const weighted = {
    heuristic: (node) => goal.heuristic(node) * weight,
    isEnd: (node) => (node === start || node.air >= AIR_AT_GOAL) && goal.isEnd(node),
  }
  const { status, path } = await turns.compute(() =>
    explore(start, moves, weighted, budget, -1, signal),
  )
  const found = status === 'success'
  // Staying in the cell still means going to its middle, from where the goal was judged.
  const nodes = found && !path.length ? [start] : path
  return {
    found,
    start: [start.x, start.y, start.z],
    steps: nodes.map(({ x, y, z, dig, place }) => ({ cell: [x, y, z], dig, place: place ?? null })),
    target: found ? (goal.target ?? null) : null,
  }
}

/**
 * Those of the cells that are in sight now, or from a place within a walk of `distance`.
 * @type {AsyncHandler<'visible'>}
 */
async function visible({ bot, chunks, turns }, { cells, distance }, signal) {
  const moves = new Moves(chunks.terrain(), {})
  const eye = eyeOf(bot)
  const hidden = new Set(cells.filter((cell) => !aimAt(moves.terrain, eye, cell, Infinity)))
  const near = bucketed([...hidden])
  /** @param {RouteNode} node */
  function isEnd(node) {
    for (const cell of near(node)) {
      if (hidden.has(cell) && sees(moves, node, cell, SIGHT_RANGE)) hidden.delete(cell)
    }
    return !hidden.size
  }
  if (distance) {
    const start = { ...startOf(bot, moves), air: AIR.full }
    const goal = { heuristic: () => 0, isEnd }
    await turns.compute(() => explore(start, moves, goal, MOST_CELLS, distance, signal))
  }
  return cells.map((cell) => !hidden.has(cell))
}

/**
 * Searches in slices, so that the physics and the connection go on meanwhile.
 * @param {RouteNode} start
 * @param {Moves} moves
 * @param {import('./goals').Goal} goal
 * @param {number} budget
 * @param {number} mostCost
 * @param {AbortSignal} signal
 * @returns {Promise<{status: string, path: RouteNode[]}>}
 */
async function explore(start, moves, goal, budget, mostCost, signal) {
  let visited = 0
  const counted = {
    /** @param {RouteNode} node */
    getNeighbors(node) {
      // Ends the slice at this very cell.
      if (++visited >= budget) search.tickTimeout = -1
      return moves.getNeighbors(node)
    },
  }
  /** @type {any} */
  const search = new AStar(start, counted, goal, Infinity, SLICE_MS, mostCost)
  for (;;) {
    const result = search.compute()
    if (result.status !== 'partial' || visited >= budget) return result
    await timers.setImmediate(undefined, { signal })
  }
}

module.exports = { route, visible }
