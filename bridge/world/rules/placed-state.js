// Which block an item becomes, and how each kind takes its state from the click and the look.

const { blockNamed, withProps } = require('../data/blocks')
const { data } = require('../data/registry')
const { FACES, OPPOSITE, SIDES, lookVector, sideOfYaw, turn } = require('../geometry')
const { isSturdy, isSupported } = require('./support')

/**
 * @typedef {object} Placement
 * @property {string} name
 * @property {string} face the one that was clicked
 * @property {Vec3} point where it was clicked, from the corner of the cell that is filled
 * @property {boolean} inPlace the clicked block itself is replaced
 * @property {boolean} sneaking
 * @property {number} yaw
 * @property {string} heading the side that the player faces
 * @property {string[]} gazes all six directions, the nearest to the look first
 * @property {string[]} anchors the same, but the direction of the clicked block comes first
 * @property {(side: string, up?: number) => Block} beside
 * @property {(block: Block) => boolean} survives
 * @typedef {(placement: Placement) => Props | Props[]} Rule of several, the first with support wins
 */

/** @type {Record<string, string>} */
const RENAMED = {
  wheat_seeds: 'wheat',
  beetroot_seeds: 'beetroots',
  melon_seeds: 'melon_stem',
  pumpkin_seeds: 'pumpkin_stem',
  carrot: 'carrots',
  potato: 'potatoes',
  cocoa_beans: 'cocoa',
  sweet_berries: 'sweet_berry_bush',
  redstone: 'redstone_wire',
  string: 'tripwire',
}

/** @param {string} item @returns {string | null} */
function blockOfItem(item) {
  // The harvested wheat shares its name with the crop, but cannot be planted.
  return RENAMED[item] ?? (item !== 'wheat' && item in data.blocksByName ? item : null)
}

/** @param {string} side */
const isLevel = (side) => SIDES.includes(side)
/** @param {string} side */
const axisOf = (side) => 'xyz'[FACES[side].toArray().findIndex(Boolean)]
/** @param {number} yaw */
const sixteenthOf = (yaw) => Math.round(yaw / 22.5) & 15
/** @param {Placement} placement */
const halfOf = ({ face, point }) =>
  face === 'down' || (face !== 'up' && point.y > 0.5) ? 'top' : 'bottom'

/** A door beside it, or more wall on one side, decides. Only then does the click. @param {Placement} placement */
function hingeOf({ heading, point, beside }) {
  const [left, right] = [turn(heading, -1), turn(heading, 1)]
  /** @param {string} side */
  const wall = (side) => Number(beside(side).isCube) + Number(beside(side, 1).isCube)
  /** @param {string} side */
  const door = (side) => beside(side).name.endsWith('_door') && beside(side).props.half === 'lower'
  if ((door(left) && !door(right)) || wall(right) > wall(left)) return 'right'
  if ((door(right) && !door(left)) || wall(left) > wall(right)) return 'left'
  return point.offset(-0.5, 0, -0.5).dot(FACES[right]) > 0 ? 'right' : 'left'
}

/** @type {Rule} */
function trapdoor(placement) {
  const { face, heading, inPlace } = placement
  if (isLevel(face) && !inPlace) return { facing: face, half: halfOf(placement) }
  return { facing: OPPOSITE[heading], half: face === 'up' ? 'bottom' : 'top' }
}

/** Sneaking against the side of a single chest turns the new one to match it. @type {Rule} */
function chest({ name, face, heading, sneaking, beside }) {
  const other = beside(OPPOSITE[face])
  const joins = sneaking && isLevel(face) && other.name === name && other.props.type === 'single'
  const isSideOn = joins && axisOf(other.props.facing) !== axisOf(face)
  return { facing: isSideOn ? other.props.facing : OPPOSITE[heading] }
}

/** @type {Rule} */
function bell({ face, heading, beside }) {
  if (!isLevel(face)) return { attachment: face === 'up' ? 'floor' : 'ceiling', facing: heading }
  const facing = OPPOSITE[face]
  const isSpanned = isSturdy(beside(facing), face) && isSturdy(beside(face), facing)
  return [
    { attachment: isSpanned ? 'double_wall' : 'single_wall', facing },
    { attachment: isSturdy(beside('down'), 'up') ? 'floor' : 'ceiling', facing },
  ]
}

/** @type {Rule} */
function crafter({ gazes: [gaze], heading }) {
  const top = { up: OPPOSITE[heading], down: heading }[gaze] ?? 'up'
  return { orientation: `${OPPOSITE[gaze]}_${top}` }
}

/** @type {Rule} */
function hangingSign({ yaw, heading, sneaking, beside }) {
  const attached = sneaking || !isSturdy(beside('up'), 'down')
  const rotation = attached ? sixteenthOf(yaw + 180) : SIDES.indexOf(OPPOSITE[heading]) * 4
  return { attached, rotation }
}

/** @type {Rule} */
function endRod({ name, face, beside }) {
  const clicked = beside(OPPOSITE[face])
  return { facing: clicked.name === name && clicked.props.facing === face ? OPPOSITE[face] : face }
}

/** @type {Rule} */
const onAnySurface = ({ anchors, heading }) =>
  anchors.map((side) =>
    isLevel(side)
      ? { face: 'wall', facing: OPPOSITE[side] }
      : { face: side === 'up' ? 'ceiling' : 'floor', facing: heading },
  )

/** @param {Placement} placement */
const onWalls = ({ anchors }) => anchors.filter(isLevel).map((side) => ({ facing: OPPOSITE[side] }))

/** The first that matches applies. @type {[RegExp, Rule][]} */
const RULES = [
  [/_stairs$/, (p) => ({ facing: p.heading, half: halfOf(p) })],
  [/_slab$/, (p) => ({ type: halfOf(p) })],
  [/_door$/, (p) => ({ facing: p.heading, hinge: hingeOf(p) })],
  [/_trapdoor$/, trapdoor],
  [
    /_(bed|fence_gate)$|campfire$|^(decorated_pot|calibrated_sculk_sensor)$/,
    (p) => ({ facing: p.heading }),
  ],
  [/anvil$/, (p) => ({ facing: turn(p.heading, 1) })],
  [/^(trapped_)?chest$/, chest],
  [/^observer$/, (p) => ({ facing: p.gazes[0] })],
  [
    /^(barrel|dispenser|dropper)$|piston$|command_block$/,
    (p) => ({ facing: OPPOSITE[p.gazes[0]] }),
  ],
  [/^crafter$/, crafter],
  [/^hopper$/, (p) => ({ facing: isLevel(p.face) ? OPPOSITE[p.face] : 'down' })],
  [/^end_rod$/, endRod],
  [/shulker_box$|^lightning_rod$|amethyst_(bud|cluster)$/, (p) => ({ facing: p.face })],
  [/_button$|^(lever|grindstone)$/, onAnySurface],
  [/^bell$/, bell],
  [
    /^(soul_)?lantern$/,
    (p) => p.anchors.filter((side) => !isLevel(side)).map((side) => ({ hanging: side === 'up' })),
  ],
  [/^cocoa$/, (p) => p.anchors.filter(isLevel).map((facing) => ({ facing }))],
  [/_wall_hanging_sign$/, (p) => onWalls(p).filter((on) => axisOf(on.facing) !== axisOf(p.face))],
  [/wall_(torch|sign|banner|skull|head|fan)$|^(ladder|tripwire_hook)$/, onWalls],
  [/_hanging_sign$/, hangingSign],
  [/_(sign|banner)$/, (p) => ({ rotation: sixteenthOf(p.yaw + 180) })],
  [/_(skull|head)$/, (p) => ({ rotation: sixteenthOf(p.yaw) })],
  [/rail$/, (p) => ({ shape: axisOf(p.heading) === 'x' ? 'east_west' : 'north_south' })],
  [/_leaves$/, () => ({ persistent: true })],
]

/** Pillars lie along the click, and whatever else has a front shows it to the player. @type {Rule} */
const ordinary = ({ face, heading }) => ({ axis: axisOf(face), facing: OPPOSITE[heading] })

/** @param {Placement} placement */
function stateOf(placement) {
  const rule = RULES.find(([names]) => names.test(placement.name))?.[1] ?? ordinary
  const states = [rule(placement)].flat().map((props) => blockNamed(placement.name, props))
  return states.find(placement.survives)
}

/** Torches, signs and the like are another block on a wall. @param {Placement} placement */
function standingOrOnWall(placement) {
  const { name, anchors, beside } = placement
  const wallName = name.replace(/(torch|(hanging_)?sign|banner|skull|head|fan)$/, 'wall_$1')
  if (wallName === name || !(wallName in data.blocksByName)) return stateOf(placement)
  const base = name.endsWith('_hanging_sign') ? 'up' : 'down'
  // A head stays where it is without a wall, but is not put there without one.
  const walls = /skull$|head$/.test(name) ? anchors.filter((side) => !beside(side).isAir) : anchors
  const onWall = stateOf({ ...placement, name: wallName, anchors: walls })
  return anchors
    .filter((side) => side !== OPPOSITE[base])
    .map((side) => (side === base ? stateOf(placement) : onWall))
    .find(Boolean)
}

/**
 * The state that a click places, if it has support.
 * @param {string} name @param {BlockUse} use @param {Vec3} position @param {number} headYaw
 */
function placedState(name, { player, face, cursor, position: clicked }, position, headYaw) {
  const { game, yaw, pitch, sneaking } = player
  const look = lookVector(headYaw, pitch)
  const gazes = Object.keys(FACES).sort((a, b) => FACES[b].dot(look) - FACES[a].dot(look))
  const inPlace = clicked.equals(position)
  const block = standingOrOnWall({
    ...{ name, face, inPlace, sneaking, yaw, gazes },
    point: clicked.plus(cursor).minus(position),
    heading: sideOfYaw(yaw),
    anchors: inPlace ? gazes : [...new Set([OPPOSITE[face], ...gazes])],
    beside: (side, up = 0) => game.block(position.plus(FACES[side]).offset(0, up, 0)),
    survives: (state) => isSupported(game, position, state),
  })
  const replaced = game.block(position)
  const waterlogged = replaced.name === 'water' && replaced.props.level === '0'
  return block && withProps(block, { waterlogged, ...(waterlogged && { lit: false }) })
}

module.exports = { blockOfItem, placedState }
