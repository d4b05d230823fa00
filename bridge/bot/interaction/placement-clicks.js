// The clicks that would place a block, and which of them can be made from where.
const { SCAFFOLD } = require('../navigation/block-kinds')
const { neighbourOf } = require('./hand')
const { DIRECTIONS, demandOf } = require('./placement-rules')
const { EYE_HEIGHT, FACES, clearLine, distance } = require('../sensing/sight')

/**
 * @typedef {import('./placement-rules').Demand} Demand
 * @typedef {object} Click
 * @property {Triple} support the block that is clicked
 * @property {number} face
 * @property {Triple} point
 * @property {Demand} demand
 * @property {boolean} sneak
 * @property {number[][]} room the boxes that the body must be outside of
 * @typedef {{feet: Triple, range: number, sneaking?: boolean, jumping?: boolean}} Stance
 *   with `jumping`, the feet are where the jump starts
 */

const SNEAKING_EYE_HEIGHT = 1.27
const HALF_WIDTH = 0.301
const HEIGHT = 1.8
/** A jump stays above this height for five ticks. */
const JUMP = 1
/** The floor first, the ceiling last. */
const SIDES_TO_TRY = [0, 2, 3, 4, 5, 1]
/** Where along a face to try. The first is just below the middle, which gives a bottom half. */
const SHARES = [0.45, 0.12, 0.88]
/** A look must be this much nearer to one direction than to the next, whatever the rounding. */
const CLEAR_LEAD = 1.15
/** @type {Wire.BlockChoice[]} */
const ANY_BLOCK = [{ name: '', properties: {} }]

/** A click on one of these uses it, unless the player sneaks. */
const USABLE =
  /chest|barrel|shulker|furnace|smoker|table|anvil|door|gate|bed$|hopper|dispenser|dropper|crafter|stand|loom|grindstone|stonecutter|lectern|beacon|note_block|jukebox|repeater|comparator|bell|cake|composter|cauldron|sign|pot(ted|$)|shelf|anchor|campfire|detector|dragon_egg|command_block|vault|statue/
/** A click on one of these with another in hand adds to it. */
const STACKING = /candle$|^(snow|sea_pickle|turtle_egg|scaffolding)$/
const PASSABLE = /torch$|_(sign|banner|button)$|^lever$/
const TALL = /_(fence|wall|gate)$/
/** These hold like whole blocks, although a body sinks into them. */
const SOFT = /^(soul_sand|mud)$/

/** @param {string} direction */
const stepOf = (direction) => FACES[DIRECTIONS.indexOf(direction)]

/**
 * Whether a face gives an attached block the hold that it needs.
 * @param {Kind} kind
 * @param {number} face
 * @param {Demand['grip']} grip
 */
function grips({ name, shapes }, face, grip) {
  if (!grip || grip === 'any' || SOFT.test(name)) return true
  if (name.endsWith('leaves')) return false
  const axis = FACES[face].findIndex(Boolean)
  const outer = shapes.filter((box) => (face & 1 ? box[axis + 3] >= 1 : box[axis] <= 0))
  const spots = grip === 'centre' ? [0.47, 0.53] : [0.02, 0.48, 0.98]
  /** @type {(box: number[], by: number, at: number) => boolean} */
  const spans = (box, by, at) => box[(axis + by) % 3] < at && at < box[((axis + by) % 3) + 3]
  return spots.every((u) =>
    spots.every((v) => outer.some((box) => spans(box, 1, u) && spans(box, 2, v))),
  )
}

/**
 * Points just off one face of a block, as far as the block really reaches.
 * @param {Triple} support
 * @param {Kind} kind
 * @param {number} face
 */
function pointsOn(support, { shapes }, face) {
  const axis = FACES[face].findIndex(Boolean)
  return shapes.flatMap((box) => {
    /** @type {(along: number, share: number) => number} */
    const at = (along, share) =>
      support[along] + box[along] + share * (Math.min(1, box[along + 3]) - box[along])
    return SHARES.flatMap((u) =>
      SHARES.map((v) => {
        /** @type {Triple} */
        const point = [0, 0, 0]
        point[axis] = at(axis, face & 1) + FACES[face][axis] * 0.001
        point[(axis + 1) % 3] = at((axis + 1) % 3, u)
        point[(axis + 2) % 3] = at((axis + 2) % 3, v)
        return point
      }),
    )
  })
}

/**
 * @param {Triple} point
 * @param {Triple} cell
 * @param {Demand} demand
 */
function isInRightPart(point, cell, { upper, aside }) {
  const side = upper === undefined ? aside : upper ? 'up' : 'down'
  const fromMiddle = point.map((at, axis) => at - cell[axis] - 0.5)
  return !side || dot(stepOf(side), fromMiddle) > 0.04
}

/** @param {number[]} a @param {number[]} b */
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2]

/**
 * @param {Triple} cell
 * @param {Wire.BlockChoice} choice
 */
function roomFor(cell, { name, properties: { facing, type } }) {
  if (PASSABLE.test(name)) return []
  const height = name.endsWith('_door') ? 2 : TALL.test(name) ? 1.5 : type === 'bottom' ? 0.5 : 1
  const cells = [cell]
  if (name.endsWith('_bed') && facing) cells.push(neighbourOf(cell, DIRECTIONS.indexOf(facing)))
  return cells.map(([x, y, z]) => [x, y, z, x + 1, y + height, z + 1])
}

/**
 * @param {Terrain} terrain
 * @param {Triple} cell
 * @param {Wire.BlockChoice} choice
 * @param {number} side where the support is, seen from the cell
 * @param {Kind} support
 */
function demandAt(terrain, cell, { name, properties }, side, support) {
  const beside = (/** @type {string} */ direction) =>
    terrain.at(...neighbourOf(cell, DIRECTIONS.indexOf(direction)))
  return demandOf(properties, { name, face: DIRECTIONS[side ^ 1], support, beside })
}

/**
 * Every click that gives one of the choices, wherever the player is.
 * @param {Terrain} terrain
 * @param {Wire.PlaceRequest} placement
 * @returns {Click[]}
 */
function clicksFor(terrain, { cell, choices }) {
  const present = terrain.at(...cell)
  return (choices ?? ANY_BLOCK).flatMap((choice) => {
    const room = roomFor(cell, choice)
    const clicks = SIDES_TO_TRY.flatMap((side) => {
      const [support, face] = [neighbourOf(cell, side), side ^ 1]
      const kind = terrain.at(...support)
      const isFlat = kind.shapes.every((box) => box[4] <= box[1])
      if (!kind.loaded || isFlat || (kind.name === choice.name && STACKING.test(kind.name)))
        return []
      const demand = demandAt(terrain, cell, choice, side, kind)
      const isUsable = USABLE.test(kind.name)
      if (!demand || !grips(kind, face, demand.grip) || (isUsable && demand.sneak === false))
        return []
      return pointsOn(support, kind, face)
        .filter((point) => isInRightPart(point, cell, demand))
        .map((point) => ({ support, face, point, demand, room, sneak: demand.sneak ?? isUsable }))
    })
    if (present.name !== choice.name || choice.properties.type !== 'double') return clicks
    const face = present.properties.type === 'top' ? 0 : 1
    const onSlab = { support: cell, face, demand: {}, room, sneak: false }
    return [...pointsOn(cell, present, face).map((point) => ({ ...onSlab, point })), ...clicks]
  })
}

/**
 * The sides on which a whole block would allow the placement, and whether it would have to stay.
 * @type {Handler<'supports'>}
 */
function wantedSupports({ chunks }, { cell, choices }) {
  const terrain = chunks.terrain()
  return SIDES_TO_TRY.flatMap((side) => {
    const demand = choices.map((one) => demandAt(terrain, cell, one, side, SCAFFOLD)).find(Boolean)
    return demand ? [{ side: DIRECTIONS[side], lasting: Boolean(demand.grip) }] : []
  })
}

/**
 * Whether a look in this direction gives the state.
 * @param {number[]} look
 * @param {Demand} demand
 */
function suits([x, y, z], { heading, gaze, yaw }) {
  /** @type {(direction: string, look: number[]) => boolean} */
  const leads = (direction, look) =>
    dot(stepOf(direction), look) > CLEAR_LEAD * look.map(Math.abs).sort((a, b) => b - a)[1]
  const isSteep = Math.hypot(x, z) < 0.05
  if (yaw !== undefined || (heading && (isSteep || !leads(heading, [x, 0, z])))) return false
  return !gaze || leads(gaze, [x, y, z])
}

/**
 * The direction to look in at the moment of the click: at the point, if that gives the state.
 * @param {Stance} stance
 * @param {Click} click
 * @returns {number[]}
 */
function lookFor(stance, click) {
  const look = lineOfSight(stance, click)
  const { heading, gaze, yaw } = click.demand
  if (suits(look, click.demand)) return look
  if (yaw !== undefined)
    return [-Math.sin((yaw * Math.PI) / 180), 0, Math.cos((yaw * Math.PI) / 180)]
  const [x, , z] = stepOf(heading ?? 'north')
  if (gaze === 'up' || gaze === 'down') return [x, gaze === 'up' ? 4 : -4, z]
  return gaze ? stepOf(gaze) : [x, Math.sign(look[1]), z]
}

/**
 * @param {Stance} stance
 * @param {Click} click
 * @returns {Triple}
 */
function eyeFor({ feet: [x, y, z], sneaking, jumping }, { sneak }) {
  return [x, y + (jumping ? JUMP : 0) + (sneaking || sneak ? SNEAKING_EYE_HEIGHT : EYE_HEIGHT), z]
}

/**
 * @param {Stance} stance
 * @param {Click} click
 */
function lineOfSight(stance, click) {
  return eyeFor(stance, click).map((at, axis) => click.point[axis] - at)
}

/**
 * Whether the body is out of the way, and the eye sees the point from the front.
 * @param {Terrain} terrain
 * @param {Stance} stance
 * @param {Click} click
 */
function canMake(terrain, stance, click) {
  const eye = eyeFor(stance, click)
  if (distance(eye, click.point) > stance.range) return false
  if (dot(FACES[click.face], lineOfSight(stance, click)) > -0.02) return false
  if (stance.sneaking && click.demand.sneak === false) return false
  const [x, y, z] = stance.feet
  const isInTheWay = click.room.some(
    (box) =>
      x + HALF_WIDTH > box[0] &&
      x - HALF_WIDTH < box[3] &&
      y + HEIGHT + (stance.jumping ? JUMP + 0.3 : 0) > box[1] &&
      y < box[4] &&
      z + HALF_WIDTH > box[2] &&
      z - HALF_WIDTH < box[5],
  )
  return !isInTheWay && clearLine(throughLava(terrain), eye, click.point)
}

/**
 * A click passes through lava, which is how lava is filled in.
 * @param {Terrain} terrain
 * @returns {View}
 */
function throughLava(terrain) {
  return {
    at(...cell) {
      const kind = terrain.at(...cell)
      return kind.lava ? { ...kind, lava: false } : kind
    },
  }
}

/**
 * A jump shows the top of a wall that is two blocks high.
 * @param {Terrain} terrain
 * @param {Triple} feet
 */
function canJumpAt(terrain, [x, y, z]) {
  const ground = terrain.around([x, y - 0.01, z])
  if (!ground.floor || /^(farmland|honey_block|slime_block)$/.test(ground.name)) return false
  return [-HALF_WIDTH, HALF_WIDTH].every((dx) =>
    [-HALF_WIDTH, HALF_WIDTH].every((dz) =>
      [1, 2, HEIGHT + JUMP + 0.1].every((up) => {
        const { clear, water } = terrain.around([x + dx * 0.99, y + up, z + dz * 0.99])
        return clear && !water
      }),
    ),
  )
}

/**
 * The best click from here: one for which the bot need not turn away from what it clicks.
 * @param {Terrain} terrain
 * @param {Stance} stance
 * @param {Click[]} clicks
 */
function bestClick(terrain, stance, clicks) {
  const isDirect = (/** @type {Click} */ click) => suits(lineOfSight(stance, click), click.demand)
  const isPossible = (/** @type {Click} */ click) => canMake(terrain, stance, click)
  return clicks.filter(isDirect).find(isPossible) ?? clicks.find(isPossible)
}

module.exports = { JUMP, bestClick, canJumpAt, canMake, clicksFor, lookFor, stepOf, wantedSupports }
