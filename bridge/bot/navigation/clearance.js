// Where a body fits, rests and ends up, from collision boxes alone.
// Routes join the middles of cells, so a step meets only the boxes of the two columns that it joins.
const { HALF_WIDTH, THIN } = require('./block-kinds')

/**
 * @typedef {{x: number, y: number, z: number, height: number}} Stand `y` is the cell of the feet
 * @typedef {object} Crossing
 * @property {number} height where the body comes to rest
 * @property {number} top the highest ledge on the way
 * @property {number} apex the height from which it comes down, which after a jump is higher
 * @property {boolean} jumps
 * @property {boolean} plain no block on the way needs aim
 */

/** The x and z of each heading. */
const SIDES = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
]
const BODY_HEIGHT = 1.80001
const STEP = 0.6
const JUMP = 1.25
const HIGHEST_JUMP = 1.2
/** The height of a jump at each tick. A low opening is entered only if one of them fits it. */
const ARC = [0.753, 1.001, 1.166, 1.249, 1.177, 1.024, 0.797]
/** From water or a ladder, counted from the bottom of that cell. */
const HIGHEST_CLIMB = 1.1
/** The game lifts a swimmer out only where there is this much room above the water's cell. */
const ROOM_TO_LEAVE_WATER = 2.85
const LONGEST_FALL = 24
const EPSILON = 1e-6

/** @param {number} height */
const cellOf = (height) => Math.ceil(height - THIN)

/**
 * An open trapdoor continues the ladder below it, if they face the same way.
 * @param {View} view @param {number} x @param {number} y @param {number} z
 */
function isClimbable(view, x, y, z) {
  const { climbable, name, properties } = view.at(x, y, z)
  if (climbable || !properties.open) return climbable
  const below = view.at(x, y - 1, z)
  return (
    name.endsWith('trapdoor') &&
    below.name === 'ladder' &&
    below.properties.facing === properties.facing
  )
}

/**
 * Whether water or a ladder carries a body with its feet in a cell.
 * @param {View} view @param {number} x @param {number} y @param {number} z
 */
const isHeld = (view, x, y, z) => view.at(x, y, z).water || isClimbable(view, x, y, z)

/**
 * The height at which a body rests with its feet in a cell, or undefined if it would fall.
 * @param {View} view @param {number} x @param {number} y @param {number} z
 */
function restingHeight(view, x, y, z) {
  const feet = view.at(x, y, z)
  const below = view.at(x, y - 1, z)
  if (feet.floor && feet.floor <= THIN) return y + feet.floor
  if (below.floor > THIN && below.floor <= 1 + THIN) return y - 1 + below.floor
  if (feet.water || isClimbable(view, x, y, z)) return y
  const { floor } = view.at(x, y - 2, z)
  return floor > 1 + THIN ? y - 2 + floor : undefined
}

/**
 * Whether the middle of a column is free between two heights.
 * @param {View} view @param {number} x @param {number} z @param {number} from @param {number} to
 */
function isFree(view, x, z, from, to) {
  // Fences reach into the cell above them.
  for (let y = Math.floor(from) - 1; y < to; y++) {
    for (const box of view.at(x, y, z).core) {
      if (y + box[0] < to && y + box[1] > from + EPSILON) return false
    }
  }
  return true
}

/**
 * The resting height, if the body also fits there.
 * @param {View} view @param {number} x @param {number} y @param {number} z
 */
function standingHeight(view, x, y, z) {
  const height = restingHeight(view, x, y, z)
  if (height === undefined) return undefined
  return isFree(view, x, z, height, height + BODY_HEIGHT) ? height : undefined
}

/**
 * The worst block that a body touches or stands on, from a height up to being at `top`.
 * @param {View} view @param {number} x @param {number} z @param {number} height @param {number} top
 */
function harmIn(view, x, z, height, top) {
  let worst
  for (let y = Math.ceil(height) - 1; y < top + BODY_HEIGHT; y++) {
    const kind = view.at(x, y, z)
    if (!kind.harmful) continue
    if (!kind.passable) return kind
    worst = kind
  }
  return worst
}

/** Whether a body can stay in a cell unharmed. @param {View} view @param {Triple} cell */
function canBeAt(view, [x, y, z]) {
  const height = standingHeight(view, x, y, z)
  return height !== undefined && !harmIn(view, x, z, height, height)
}

/**
 * Where a body that falls down the middle of a column comes to rest.
 * @param {View} view @param {number} x @param {number} z @param {number} from
 */
function landingHeight(view, x, z, from) {
  for (let y = cellOf(from); y > from - LONGEST_FALL; y--) {
    const height = restingHeight(view, x, y, z)
    if (height === undefined || height > from + EPSILON) continue
    return isFree(view, x, z, height, from + BODY_HEIGHT) ? height : undefined
  }
  return undefined
}

/**
 * The highest ledge that a body gets onto. In water and on ladders, the jump key climbs.
 * @param {View} view @param {Stand} stand
 */
function highestLedge(view, { x, y, z, height }) {
  const waist = Math.floor(height + 0.4)
  if (view.at(x, waist, z).water) {
    const hasRoom =
      view.at(x, waist + 1, z).water || isFree(view, x, z, height, waist + ROOM_TO_LEAVE_WATER)
    return waist + (hasRoom ? HIGHEST_CLIMB : 0.5)
  }
  if (isClimbable(view, x, y, z)) return y + HIGHEST_CLIMB
  return height + (view.at(x, y - 1, z).name === 'honey_block' ? STEP : HIGHEST_JUMP)
}

/**
 * Walks from the middle of a cell to the middle of the next, stepping and jumping as needed.
 * @param {View} view @param {Stand} from @param {number} heading
 * @returns {Crossing | undefined}
 */
function cross(view, from, heading) {
  const x = from.x + SIDES[heading][0]
  const z = from.z + SIDES[heading][1]
  if (view.at(x, from.y + 1, z).full) return undefined
  const isSimple = isAmongCubes(view, from, x, z)
  const passed = isSimple ? crossCubes(view, from, x, z) : sweep(view, from, heading)
  if (!passed) return undefined
  const height = landingHeight(view, x, z, passed.height)
  return height === undefined ? undefined : Object.assign(passed, { height })
}

/**
 * Most steps meet only whole blocks and air, and need no sweep.
 * @param {View} view @param {Stand} from @param {number} x @param {number} z
 */
function isAmongCubes(view, from, x, z) {
  const { y } = from
  const [floor, feet] = [view.at(from.x, y - 1, from.z), view.at(from.x, y, from.z)]
  if (from.height !== y || !floor.full || floor.name === 'honey_block') return false
  if (feet.water || feet.climbable || !feet.empty) return false
  for (let at = y - 2; at <= y + 2; at++) {
    const there = view.at(x, at, z)
    if (!there.full && !there.empty) return false
    if (at > y && !view.at(from.x, at, from.z).empty && !view.at(from.x, at, from.z).full)
      return false
  }
  return true
}

/** @param {View} view @param {Stand} from @param {number} x @param {number} z */
function crossCubes(view, from, x, z) {
  const { y } = from
  if (view.at(x, y, z).empty) return { height: y, top: y, apex: y, jumps: false, plain: true }
  if (view.at(x, y + 2, z).full || view.at(from.x, y + 2, from.z).full) return undefined
  return { height: y + 1, top: y + 1, apex: y + JUMP, jumps: true, plain: true }
}

/**
 * The boxes in the way, as the stretch over which the body's middle meets each, and their heights.
 * The walk goes from 0 to 1.
 * @param {View} view @param {Stand} from @param {number} heading
 */
function obstacles(view, from, heading) {
  const [dx, dz] = SIDES[heading]
  const boxes = []
  let [plain, edges] = [true, 0]
  for (let column = 0; column < 2; column++) {
    for (let y = from.y - 3; y <= from.y + 3; y++) {
      const kind = view.at(from.x + dx * column, y, from.z + dz * column)
      plain &&= kind.plain || Math.abs(y - from.y) > 2
      if (y >= from.y && y <= from.y + 2) edges |= kind.edges[dx ? 0 : 1]
      for (const [start, end, bottom, top] of kind.lanes[dx ? 0 : 1]) {
        const [near, far] = dx + dz > 0 ? [start, end] : [1 - end, 1 - start]
        const shift = column - 0.5
        boxes.push([shift + near - HALF_WIDTH, shift + far + HALF_WIDTH, y + bottom, y + top])
      }
    }
  }
  return { boxes, plain, isNarrow: edges === 3 }
}

/**
 * Follows the body's height over each stretch in which it meets the same boxes.
 * @param {View} view @param {Stand} from @param {number} heading
 * @returns {Crossing | undefined} its `height` is that before any fall at the end
 */
function sweep(view, from, heading) {
  const { boxes, plain, isNarrow } = obstacles(view, from, heading)
  const marks = [0, 0.5, 1]
  for (const box of boxes) {
    for (let end = 0; end < 2; end++) {
      if (box[end] > 0 && box[end] < 1 && !marks.includes(box[end])) marks.push(box[end])
    }
  }
  marks.sort((a, b) => a - b)
  const isHeldHere = isHeld(view, from.x, from.y, from.z)
  const isHeldThere = isHeld(view, from.x + SIDES[heading][0], from.y, from.z + SIDES[heading][1])
  const ledge = highestLedge(view, from)
  let { height } = from
  let [top, apex, jumps, isFalling] = [height, height, false, false]
  /** @type {number[][]} */
  let before = []
  for (let index = 1; index < marks.length; index++) {
    const at = (marks[index - 1] + marks[index]) / 2
    const met = boxes.filter((box) => box[0] < at && at < box[1])
    if (isFalling && met.some((box) => !before.includes(box) && box[3] > height - 2)) {
      return undefined
    }
    const above = restOn(met, height)
    if (above > height) {
      if (above > ledge || above - height > HIGHEST_JUMP) return undefined
      if (before.some((box) => box[3] > height + EPSILON && box[2] < above + BODY_HEIGHT)) {
        return undefined
      }
      if (above - height > STEP) {
        const start = height
        const fits = (/** @type {number} */ up) =>
          start + up >= above && restOn(met, start + up) === start + up
        if (!ARC.some(fits)) return undefined
        jumps = true
        apex = Math.max(apex, height + JUMP)
      }
      height = above
      top = Math.max(top, height)
    } else {
      let support = (at < 0.5 ? isHeldHere : isHeldThere) ? Math.min(height, from.y) : -Infinity
      for (const box of met) if (box[3] <= height + EPSILON) support = Math.max(support, box[3])
      isFalling = support < height - 1
      if (!isFalling) height = support
    }
    before = met
  }
  // Between two edges there is hardly room to spare, and only level ground gives time to aim.
  if (isNarrow && (top > from.height || isClimbable(view, from.x, from.y, from.z))) return undefined
  return { height, top, apex: Math.max(apex, top), jumps, plain }
}

/**
 * The lowest height, from `height` up, at which a body meets none of the boxes.
 * @param {number[][]} boxes @param {number} height
 * @returns {number}
 */
function restOn(boxes, height) {
  const hit = boxes.find((box) => box[3] > height + EPSILON && box[2] < height + BODY_HEIGHT)
  return hit ? restOn(boxes, hit[3]) : height
}

module.exports = {
  BODY_HEIGHT,
  JUMP,
  SIDES,
  STEP,
  canBeAt,
  cellOf,
  cross,
  harmIn,
  isClimbable,
  isFree,
  isHeld,
  landingHeight,
  restingHeight,
  standingHeight,
}
