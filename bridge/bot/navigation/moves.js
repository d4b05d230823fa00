// The steps that a body can take from one cell. A cost of 1 is the time to walk one block.
// pathfinder's own Movements open no door, cannot swim up, and dig with tools that yield nothing.
const { THIN } = require('./block-kinds')
const {
  BODY_HEIGHT,
  JUMP,
  SIDES,
  cellOf,
  cross,
  harmIn,
  isFree,
  isHeld,
  landingHeight,
  restingHeight,
  standingHeight,
} = require('./clearance')
const { DigBuildMoves } = require('./dig-build-moves')
const { NOTHING, hashOf, nodeAt } = require('./nodes')
const { NodeBlocks } = require('./node-blocks')
const { eyeHeight } = require('../../game-facts.json')

const COST = {
  jump: 1,
  gap: 3,
  aim: 0.5,
  swim: 1.5,
  underWater: 4,
  /** A swimmer who slips out of it falls. */
  upWaterfall: 20,
  offFarmland: 20,
  besideHarm: 8,
  inHarm: 30,
  door: 3,
  climb: 1.5,
}
const SAFE_FALL = 3
const HIGHEST_REVERSIBLE_DROP = 1.2
/** Farmland is trampled by a longer fall. */
const SOFT_LANDING = 0.5
/** In ticks. */
const AIR = { full: 300, reserve: 40, perBlock: 13 }

/** @param {{water: boolean, properties: Record<string, unknown>}} kind */
const isFalling = ({ water, properties }) => water && Number(properties.level) >= 8

class Moves {
  /** Set for a bot that must go on however little air is left. */
  isDrowning = false
  /** A bot that is too hungry to run jumps only one. */
  widestGap = 2
  /** @type {RouteNode[]} */
  #found = []

  /**
   * @param {Terrain} terrain
   * @param {Partial<Wire.RouteRules>} rules
   */
  constructor(terrain, { max_drop = SAFE_FALL, digging, building, avoid = [] }) {
    this.terrain = terrain
    this.view = new NodeBlocks(terrain)
    this.isReversible = max_drop < 2
    this.maxDrop = this.isReversible ? HIGHEST_REVERSIBLE_DROP : max_drop
    this.digging = digging
    this.building = building
    this.avoided = new Set(avoid.map((cell) => hashOf(...cell)))
    this.digBuildMoves = digging || building ? new DigBuildMoves(this) : undefined
  }

  /**
   * The name that pathfinder's search calls.
   * @param {RouteNode} from
   */
  getNeighbors(from) {
    this.#found = []
    this.view.focus(from)
    for (let heading = 0; heading < 4; heading++) {
      const isOpen = this.walk(from, heading)
      if (!isOpen) this.#useDoors(from, heading)
      this.#diagonal(from, heading)
      if (isOpen && !this.isReversible) this.#leap(from, heading)
    }
    for (const rise of [1, -1]) {
      if (!this.shift(from, rise)) this.#useTrapdoor(from, rise)
    }
    this.digBuildMoves?.offer(from)
    return this.#found
  }

  /**
   * Offers the step to the next column.
   * @param {RouteNode} from @param {number} heading @param {Partial<RouteNode>} [work] what comes first
   * @param {number} [level] the only cell in which it may end
   * @returns {boolean} whether the way is open
   */
  walk(from, heading, work, level) {
    const crossing = cross(this.view, from, heading)
    if (!crossing) return false
    const { height, top, apex, jumps, plain } = crossing
    const [x, z] = [from.x + SIDES[heading][0], from.z + SIDES[heading][1]]
    if (level !== undefined && level !== cellOf(height)) return true
    const isWet = this.view.at(from.x, from.y, from.z).water
    // Leaving a ladder or getting past an odd shape may lift the body a little first.
    const highest = isWet ? top : plain || top - height < 2 ? apex : apex + 0.5
    if (!this.#mayLand(x, z, height, top, highest)) return true
    // The foot of a ladder that ends in the air is too easily missed.
    const isAloft = height === from.y && this.view.at(x, from.y - 1, z).floor < 1
    if (isAloft && !this.view.at(x, from.y, z).water && !this.view.at(x, from.y - 1, z).climbable)
      return true
    const fall = top - height
    // A long drop cannot be walked back, so a short way round is preferred.
    const cost =
      1 + (jumps ? COST.jump : 0) + (plain ? 0 : COST.aim) + fall * (fall > 1.2 ? 2 : 0.2)
    this.#add(from, { ...work, x, z, height, top, jumps, plain }, cost)
    return true
  }

  /**
   * Offers a swim or a climb by one cell, or the fall down the column.
   * @param {RouteNode} from @param {number} rise @param {Partial<RouteNode>} [work]
   * @returns {boolean} whether the way is open
   */
  shift(from, rise, work) {
    const { view } = this
    const { x, y, z } = from
    if (rise > 0 && !isHeld(view, x, y + 1, z)) return false
    const height =
      rise > 0 ? standingHeight(view, x, y + 1, z) : landingHeight(view, x, z, y - 1 + 0.2)
    if (height === undefined) return false
    const [low, high] = rise > 0 ? [from.height, height] : [height, from.height]
    if (!isFree(view, x, z, low, high + BODY_HEIGHT)) return false
    // A ladder that starts above the feet is reached by a jump.
    const isReached = isHeld(view, x, y, z) || rise < 0 || from.height >= y - 0.2
    if (!isReached || (rise < 0 && !this.#mayLand(x, z, height, high, high))) return true
    const isOneWay = rise < 0 && !isHeld(view, x, cellOf(height), z)
    if (isOneWay && this.isReversible) return true
    const plain = view.at(x, cellOf(height), z).plain
    this.#add(from, { ...work, x, z, height, top: high, plain }, COST.climb * (high - low))
    return true
  }

  /**
   * Offers a stand that needs no walking, such as the top of a block placed underfoot.
   * @param {RouteNode} from @param {number} height @param {Partial<RouteNode>} work
   */
  rise(from, height, work) {
    const { x, z } = from
    if (!isFree(this.view, x, z, height, height + BODY_HEIGHT)) return
    this.#add(from, { ...work, x, z, height, top: height }, 0)
  }

  /** @param {number} x @param {number} z @param {number} height @param {number} top @param {number} apex */
  #mayLand(x, z, height, top, apex) {
    const y = cellOf(height)
    if (this.isReversible && top - height > this.maxDrop) return false
    if (this.view.at(x, y, z).water) return true
    if (apex - height > SOFT_LANDING && this.view.at(x, y - 1, z).name === 'farmland') return false
    return apex - height <= Math.max(SAFE_FALL, this.maxDrop) && top - height <= this.maxDrop
  }

  /**
   * Tries the doors, gates and trapdoors of the next column, of this one, and of both.
   * @param {RouteNode} from @param {number} heading
   */
  #useDoors(from, heading) {
    const there = this.#doorsIn(from.x + SIDES[heading][0], from.z + SIDES[heading][1], from.y, 2)
    const here = this.#doorsIn(from.x, from.z, from.y, 1)
    if (!there.length && !here.length) return
    const both = there.flatMap((far) => here.map((near) => [...far, ...near]))
    const choices = [...there, ...here, ...both]
    if (there.length > 1) choices.push(there.flat())
    for (const changes of choices) {
      const isOpen = this.view.supposing(changes, () => {
        const stays = standingHeight(this.view, from.x, from.y, from.z) === from.height
        return stays && this.walk(from, heading, doorWork(changes))
      })
      if (isOpen) return
    }
  }

  /** @param {RouteNode} from @param {number} rise */
  #useTrapdoor(from, rise) {
    const lowest = from.y + (rise > 0 ? 1 : -1)
    for (const changes of this.#doorsIn(from.x, from.z, lowest, 1)) {
      if (this.view.supposing(changes, () => this.shift(from, rise, doorWork(changes)))) return
    }
  }

  /**
   * What a click on each would change. A door's halves move together.
   * @param {number} x @param {number} z @param {number} lowest @param {number} more cells above it
   */
  #doorsIn(x, z, lowest, more) {
    const doors = []
    for (let y = lowest; y <= lowest + more; y++) {
      const { toggled, properties } = this.view.at(x, y, z)
      if (!toggled || (properties.half === 'upper' && y > lowest)) continue
      /** @type {Change[]} */
      const changes = [[x, y, z, toggled]]
      const twinY = y + (properties.half === 'lower' ? 1 : -1)
      const twin = 'hinge' in properties && this.view.at(x, twinY, z).toggled
      if (twin) changes.push([x, twinY, z, twin])
      doors.push(changes)
    }
    return doors
  }

  /**
   * Only over open, level ground, where no corner can catch.
   * @param {RouteNode} from @param {number} heading
   */
  #diagonal(from, heading) {
    const x = from.x + SIDES[heading][0] + SIDES[(heading + 1) % 4][0]
    const z = from.z + SIDES[heading][1] + SIDES[(heading + 1) % 4][1]
    const height = this.#levelWith(from, x, z)
    if (height === undefined || this.#levelWith(from, from.x, from.z) === undefined) return
    if (this.#levelWith(from, x, from.z) === undefined) return
    if (this.#levelWith(from, from.x, z) === undefined) return
    this.#add(from, { x, z, height, top: height }, Math.SQRT2)
  }

  /**
   * The height of a column that is open, and level with a node.
   * @param {RouteNode} from @param {number} x @param {number} z
   */
  #levelWith(from, x, z) {
    const { view } = this
    const { y } = from
    const feet = view.at(x, y, z)
    if (!feet.plain || feet.floor > THIN || feet.climbable || !view.at(x, y + 1, z).empty)
      return undefined
    if (!view.at(x, y - 1, z).plain || feet.water !== view.at(from.x, y, from.z).water)
      return undefined
    const height = restingHeight(view, x, y, z)
    if (height === undefined || Math.abs(height - from.height) > THIN) return undefined
    return harmIn(view, x, z, height, height) ? undefined : height
  }

  /**
   * A jump over a gap, where falling into it would be a safe drop.
   * @param {RouteNode} from @param {number} heading
   */
  #leap(from, heading) {
    const { view } = this
    const [dx, dz] = SIDES[heading]
    const { y } = from
    if (!view.at(from.x + dx, y - 1, from.z + dz).empty || from.height !== y) return
    const isOpen = (/** @type {number} */ x, /** @type {number} */ z) =>
      [0, 1, 2, 3].every((up) => {
        const { empty, water, harmful, climbable } = view.at(x, y + up, z)
        return up === 3 ? !harmful : empty && !water && !harmful && !climbable
      })
    const isFirm = (/** @type {number} */ x, /** @type {number} */ z) => {
      const { full, slide, harmful } = view.at(x, y - 1, z)
      return full && slide < 3 && !harmful
    }
    if (!isFirm(from.x, from.z) || !isOpen(from.x, from.z)) return
    for (let length = 1; length <= this.widestGap + 1; length++) {
      const [x, z] = [from.x + dx * length, from.z + dz * length]
      if (!isOpen(x, z)) return
      if (isFirm(x, z)) {
        this.#add(from, { x, z, height: y, top: y, jumps: true, leaps: true }, length + COST.gap)
        return
      }
      const miss = view.at(x, y - 1, z).empty ? landingHeight(view, x, z, y) : undefined
      if (miss === undefined || harmIn(view, x, z, miss, y + JUMP)) return
      if (!this.#mayLand(x, z, miss, y, y)) return
    }
  }

  /**
   * @param {RouteNode} from
   * @param {Partial<RouteNode> & {x: number, z: number, height: number, top: number}} step
   *   its `cost` is that of the work that comes first
   * @param {number} moving the cost of the move itself
   */
  #add(from, step, moving) {
    const { view } = this
    const { x, z, height, top } = step
    const y = cellOf(height)
    if (this.avoided.has(hashOf(x, y, z))) return
    if (view.at(x, Math.ceil(height) - 1, z).hollow) return
    const harm = harmIn(view, x, z, height, top)
    // What can be walked out of is entered only on the way out of it.
    if (harm && !(harm.passable && (from.inHarm || !from.parent))) return
    if (top > from.height && harmIn(view, from.x, from.z, from.y + 2, top)?.passable === false)
      return
    // Lava can hang from a cave's roof, and a jump carries the head above its landing.
    const isBelowLava =
      view.at(x, y + 2, z).lava || (y > from.y && view.at(from.x, y + 2, from.z).lava)
    if (isBelowLava) return
    const isUnderWater = view.at(x, Math.floor(height + eyeHeight), z).water
    const used = AIR.perBlock * Math.max(1, Math.abs(height - from.height)) + (step.ticks ?? 0)
    const air = isUnderWater ? from.air - used : AIR.full
    if (air < AIR.reserve && !this.isDrowning) return
    let cost = (step.cost ?? 0) + moving + (harm ? COST.inHarm : 0)
    cost += isUnderWater ? COST.underWater : view.at(x, y, z).water ? COST.swim : 0
    if (
      height - from.height > SOFT_LANDING &&
      view.at(from.x, from.y - 1, from.z).name === 'farmland'
    ) {
      // There is no way back down.
      if (this.isReversible) return
      cost += COST.offFarmland
    }
    if (y > from.y && isFalling(view.at(x, y, z))) cost += COST.upWaterfall
    for (let side = 0; side < 4; side++) {
      const besideX = x + SIDES[side][0]
      const besideZ = z + SIDES[side][1]
      if (view.at(besideX, y, besideZ).harmful || view.at(besideX, y - 1, besideZ).lava) {
        cost += COST.besideHarm
      }
    }
    const node = nodeAt(x, y, z, height)
    node.parent = from
    node.cost = cost
    node.air = air
    node.top = top
    node.inHarm = Boolean(harm)
    node.blocks = step.blocks ?? from.blocks
    node.jumps = step.jumps ?? false
    node.leaps = step.leaps ?? false
    node.plain = step.plain ?? true
    node.changes = step.changes ?? NOTHING
    node.dig = step.dig ?? NOTHING
    node.place = step.place
    this.#found.push(node)
  }
}

/** @param {Change[]} changes */
const doorWork = (changes) => ({ changes, cost: COST.door })

exports.AIR = AIR
exports.Moves = Moves
