// The steps that break or place blocks first: tunnels, stairs, shafts, bridges and pillars.
const { AIR, SCAFFOLD, THIN } = require('./block-kinds')
const { SIDES, isClimbable, standingHeight } = require('./clearance')
const { hashOf } = require('./nodes')
const { FACES, holds } = require('../sensing/sight')
const { STEPS_REMEMBERED } = require('./node-blocks')

const BLOCKS_PER_SECOND = 4.3
const COST = { eachDig: 1, pillar: 4, bridge: 6, lostStep: 40, shaft: 3 }
/** Digging is this much slower afloat, and again with the head under water. */
const SLOWER_IN_WATER = 5
const SECONDS_TO_FALL = 1.5
const DEEPEST_SAND = 8
const LOWEST_TAKE_OFF = 0.13

class DigBuildMoves {
  /** @param {import('./moves').Moves} moves */
  constructor(moves) {
    this.moves = moves
    const { digging, building } = moves
    this.seconds = new Map(Object.entries(digging?.seconds ?? {}))
    this.falling = new Set(digging?.falling)
    this.natural = new Set(digging?.natural)
    this.decoys = new Set(digging?.decoys)
    this.scaffoldSources = new Set(digging?.scaffold_sources)
    this.replaceable = new Set(building?.replaceable)
  }

  /** What the search should expect a level step through rock to cost. */
  get costInRock() {
    return 2 * (COST.eachDig + (this.seconds.get('stone') ?? 0.6) * BLOCKS_PER_SECOND) + 1
  }

  /** @param {RouteNode} from */
  offer(from) {
    const { moves } = this
    const { x, y, z } = from
    const feet = moves.view.at(x, y, z)
    for (let heading = 0; heading < 4; heading++) {
      for (let rise = -1; rise <= 1; rise++) this.#sideways(from, heading, rise)
    }
    if (feet.water) {
      this.#after(from, [[x, y + 2, z]], undefined, (work) => moves.shift(from, 1, work))
    } else if (!moves.isReversible && moves.view.at(x, y - 2, z).full) {
      this.#after(from, [[x, y - 1, z]], undefined, (work) =>
        moves.shift(from, -1, { ...work, cost: Number(work.cost) + COST.shaft }),
      )
    }
    if (from.blocks > 0) this.#pillar(from)
  }

  /** @param {RouteNode} from @param {number} heading @param {number} rise */
  #sideways(from, heading, rise) {
    const { moves } = this
    const { view } = moves
    const [x, y, z] = [from.x + SIDES[heading][0], from.y + rise, from.z + SIDES[heading][1]]
    /** @type {Triple | undefined} */
    let place
    if (view.at(x, y - 1, z).floor <= THIN) {
      const isOnEdge = !rise && from.height === y && view.at(from.x, y - 1, from.z).full
      place = [x, y - 1, z]
      if (!isOnEdge || from.blocks < 1 || !this.#mayPlace(place)) return
      if (view.at(from.x, y, from.z).water) return
    }
    /** @type {Triple[]} */
    const way = rise > 0 ? [[from.x, from.y + 2, from.z]] : []
    for (let up = rise < 0 ? 2 : 1; up >= 0; up--) way.push([x, y + up, z])
    this.#after(from, way, place, (work) => moves.walk(from, heading, work, y))
  }

  /** @param {RouteNode} from */
  #pillar(from) {
    const { moves } = this
    const { view } = moves
    const { x, y, z } = from
    if (from.height < y - LOWEST_TAKE_OFF || isClimbable(view, x, y, z)) return
    if (view.at(x, y + 1, z).water) return
    if (view.at(x, y, z).water) {
      // A swimmer gets clear of the water only by pushing against a wall.
      const isWall = (/** @type {number[]} */ [dx, dz]) =>
        view.at(x + dx, y, z + dz).full && view.at(x + dx, y + 1, z + dz).full
      if (!SIDES.some(isWall)) return
    } else if (view.at(x, y - 1, z).empty) return
    this.#after(from, [[x, y + 2, z]], [x, y, z], (work) => moves.rise(from, y + 1, work))
  }

  /**
   * Offers a move as it would be once the way is dug and the block is placed.
   * @param {RouteNode} from @param {Triple[]} way from the top down @param {Triple | undefined} place
   * @param {(work: Partial<RouteNode>) => unknown} move
   */
  #after(from, way, place, move) {
    const { view } = this.moves
    const dig = way.filter(([x, y, z]) => {
      const { empty, harmful, climbable, floor } = view.at(x, y, z)
      const isUnderfoot = floor > 0 && floor <= THIN && y === way[way.length - 1][1]
      return harmful || !(empty || climbable || isUnderfoot)
    })
    if (place && !this.#mayPlace(place)) {
      // A flower or deep snow must go first.
      if (view.at(...place).water || this.#isSpared(place)) return
      dig.push(place)
    }
    if (!dig.length && !place) return
    let [seconds, cost, blocks] = [0, 0, from.blocks]
    for (const cell of dig) {
      const more = this.#secondsToBreak(from, cell, dig)
      if (more === undefined) return
      seconds += more
      cost += COST.eachDig + (this.#isStep(from, cell) ? COST.lostStep : 0)
    }
    if (view.at(from.x, from.y + 1, from.z).water) seconds *= SLOWER_IN_WATER
    if (view.at(from.x, from.y, from.z).water && view.at(from.x, from.y - 1, from.z).empty) {
      seconds *= SLOWER_IN_WATER
    }
    /** @type {Change[]} */
    const changes = dig.filter((cell) => cell !== place).map((cell) => [...cell, AIR])
    if (place) {
      const isPillar = place[1] === from.y
      changes.push([...place, SCAFFOLD])
      cost += isPillar ? COST.pillar : COST.bridge
      // What is dug overhead falls into the bot's hands, in time for the next block but one.
      const isRefilled = isPillar && dig.length && this.scaffoldSources.has(this.#nameAt(dig[0]))
      if (!isRefilled) blocks--
    }
    cost += seconds * BLOCKS_PER_SECOND
    view.supposing(changes, () => move({ dig, place, changes, cost, blocks, ticks: seconds * 20 }))
  }

  /** @param {Triple} cell */
  #mayPlace(cell) {
    const { empty, name } = this.moves.view.at(...cell)
    return empty && this.replaceable.has(name) && !this.#isSpared(cell)
  }

  /** @param {Triple} cell */
  #isSpared(cell) {
    const { avoided, digging, building } = this.moves
    return (
      avoided.has(hashOf(...cell)) || (digging ?? building)?.spared.some((box) => holds(box, cell))
    )
  }

  /**
   * Whether the block carries the way home: a step of this route, or of stairs dug earlier.
   * @param {RouteNode} from @param {Triple} cell
   */
  #isStep(from, [x, y, z]) {
    const { terrain, digging } = this.moves
    let earlier = from.parent
    for (let back = 0; earlier && back < STEPS_REMEMBERED; back++, earlier = earlier.parent) {
      if (earlier.x === x && earlier.z === z && earlier.y === y + 1) return true
    }
    if (!digging?.keep_stairs || y < from.y) return false
    // Only under a low roof. On open ground every block is a floor, and the search would flood it.
    const isRoofed = terrain.at(x, y + 3, z).full || terrain.at(x, y + 4, z).full
    return isRoofed && standingHeight(terrain, x, y + 1, z) !== undefined
  }

  /**
   * What cannot be seen is taken for rock, since the server may be showing a decoy.
   * @param {Triple} cell
   */
  #nameAt([x, y, z]) {
    const { terrain, view } = this.moves
    const { name } = view.at(x, y, z)
    const isDecoy =
      this.decoys.has(name) &&
      FACES.every(([dx, dy, dz]) => terrain.at(x + dx, y + dy, z + dz).full)
    return isDecoy ? (y < 0 && this.seconds.has('deepslate') ? 'deepslate' : 'stone') : name
  }

  /**
   * A forecast of the worker's safety checks, which have the last word on every block.
   * @param {RouteNode} from @param {Triple} cell @param {Triple[]} dig all that this step breaks
   */
  #secondsToBreak(from, cell, dig) {
    const { view, digging } = this.moves
    const [x, y, z] = cell
    let seconds = this.seconds.get(this.#nameAt(cell))
    if (seconds === undefined || String(view.at(x, y, z).properties.persistent) === 'true')
      return undefined
    if (this.#letsFluidIn(from, x, y, z) || this.#isSpared(cell)) return undefined
    if (dig.some((other) => other[0] === x && other[1] === y + 1 && other[2] === z)) return seconds
    for (let above = y + 1; ; above++) {
      const name = this.#nameAt([x, above, z])
      // The ground under somebody's building, torch or crop is left alone.
      if (!this.falling.has(name)) return this.natural.has(name) ? seconds : undefined
      const isOverhead = x === from.x && z === from.z
      if (!digging?.undermine || isOverhead || above - y > DEEPEST_SAND) return undefined
      if (this.#letsFluidIn(from, x, above, z) || !this.seconds.has(name)) return undefined
      seconds += Number(this.seconds.get(name)) + SECONDS_TO_FALL
    }
  }

  /**
   * The water that the bot is in already does not count.
   * @param {RouteNode} from @param {number} x @param {number} y @param {number} z
   */
  #letsFluidIn(from, x, y, z) {
    const { view } = this.moves
    if (view.at(x, y, z).water) return true
    for (let face = 1; face < FACES.length; face++) {
      const [atX, atY, atZ] = [x + FACES[face][0], y + FACES[face][1], z + FACES[face][2]]
      const { water, lava, loaded } = view.at(atX, atY, atZ)
      if (lava || !loaded) return true
      if (water && !(atY === from.y && face > 1 && view.at(from.x, from.y, from.z).water))
        return true
    }
    return false
  }
}

module.exports = { DigBuildMoves }
