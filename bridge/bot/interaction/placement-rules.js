// What a click must be like for the game to give a block a certain state.

/**
 * @typedef {Record<string, string | undefined>} Wanted what is left out may come as it will
 * @typedef {object} Demand
 * @property {boolean} [upper] whether to click in the upper half of the cell
 * @property {string} [aside] the side of the cell that the click must be nearer to
 * @property {string} [heading] the side that the player faces
 * @property {string} [gaze] which of the six directions is nearest to the look
 * @property {number} [yaw] in the game's degrees
 * @property {boolean} [sneak]
 * @property {'face' | 'centre' | 'any'} [grip] what of the clicked block goes on holding it
 * @typedef {object} Contact
 * @property {string} name the block to place
 * @property {string} face of the block that is clicked
 * @property {Kind} support the block that is clicked
 * @property {(side: string) => Kind} beside the neighbours of the cell
 * @typedef {(wanted: Wanted, contact: Contact) => Demand | false} Rule false: not by this face
 */

/** In the protocol's order, in which opposites are neighbours. */
const DIRECTIONS = ['down', 'up', 'north', 'south', 'west', 'east']
const CLOCKWISE = ['north', 'east', 'south', 'west']

/** @param {string | undefined} side */
const opposite = (side) => side && DIRECTIONS[DIRECTIONS.indexOf(side) ^ 1]
/** @param {string | undefined} side @param {number} quarters */
const turned = (side, quarters) => side && CLOCKWISE[(CLOCKWISE.indexOf(side) + quarters) & 3]
/** @param {string} side */
const axisOf = (side) => 'yzx'[DIRECTIONS.indexOf(side) >> 1]
/** @param {string} face */
const isWall = (face) => axisOf(face) !== 'y'
/** @param {string | undefined} wanted @param {string | undefined} value */
const allows = (wanted, value) => wanted === undefined || wanted === value
/** @param {string | undefined} rotation @param {number} offset */
const yawOf = (rotation, offset) => (rotation ? Number(rotation) * 22.5 + offset : undefined)

/** @param {string | undefined} half @param {string} face @returns {Demand | false} */
function inHalf(half, face) {
  if (isWall(face)) return half ? { upper: half === 'top' } : {}
  return allows(half, face === 'up' ? 'bottom' : 'top') && {}
}

/** @param {Demand | false} demand @param {Demand} more */
const and = (demand, more) => demand && { ...demand, ...more }

/** @param {Demand['grip']} grip @returns {Rule} */
const onWall =
  (grip) =>
  ({ facing }, { face }) =>
    isWall(face) && allows(facing, face) && { grip }

/** @type {Rule} */
function slab({ type }, { name, face, support }) {
  const wouldFillSupport =
    support.name === name && support.properties.type === { up: 'bottom', down: 'top' }[face]
  return !wouldFillSupport && inHalf(type === 'double' ? undefined : type, face)
}

/** @type {Rule} */
function trapdoor({ facing, half }, { face }) {
  if (isWall(face)) return allows(facing, face) && inHalf(half, face)
  return and(inHalf(half, face), { heading: opposite(facing) })
}

/** Sneaking keeps a chest single, unless the click is on the side of another. @type {Rule} */
function chest({ facing, type }, { name, face, support, beside }) {
  const isLone = (/** @type {Kind} */ kind) =>
    kind.name === name && kind.properties.type === 'single'
  const theirs = String(support.properties.facing)
  if (isWall(face) && isLone(support) && axisOf(theirs) !== axisOf(face)) {
    const joinedAs = turned(theirs, 1) === opposite(face) ? 'left' : 'right'
    return allows(facing, theirs) && allows(type, joinedAs) && { sneak: true }
  }
  const heading = opposite(facing)
  if (!type) return { heading }
  if (type === 'single') return { heading, sneak: true }
  // Between two, it joins the one that makes it the left half.
  const rival = beside(String(turned(facing, 1)))
  const isTaken = type === 'right' && isLone(rival) && rival.properties.facing === facing
  return !isTaken && { heading, sneak: false }
}

/** @type {Rule} */
function onAnySurface({ face: mount, facing }, { name, face }) {
  const grip = name === 'grindstone' ? undefined : 'face'
  if (isWall(face)) return allows(mount, 'wall') && allows(facing, face) && { grip }
  return allows(mount, face === 'up' ? 'floor' : 'ceiling') && { heading: facing, grip }
}

/** @type {Rule} */
function bell({ attachment, facing }, { face, beside }) {
  if (face === 'up') return allows(attachment, 'floor') && { heading: facing, grip: 'face' }
  if (face === 'down') return allows(attachment, 'ceiling') && { heading: facing, grip: 'centre' }
  const mount = beside(face).full ? 'double_wall' : 'single_wall'
  return allows(attachment, mount) && allows(facing, opposite(face)) && { grip: 'face' }
}

/** @type {Rule} */
function crafter({ orientation }) {
  const [front, top] = orientation?.split('_') ?? []
  return { gaze: opposite(front), heading: { up: top, down: opposite(top) }[front] }
}

/** Only on its own chains can it hang askew, and those it gets from a sneaking player. @type {Rule} */
function hangingSign({ rotation, attached }, { face }) {
  const isAskew = Number(rotation ?? 0) % 4 > 0
  const sneak = attached ? attached === 'true' : isAskew || undefined
  if (face !== 'down' || (isAskew && !sneak)) return false
  return { yaw: yawOf(rotation, 180), sneak, grip: sneak === false ? 'face' : 'centre' }
}

/** @type {Rule} */
function endRod({ facing }, { name, face, support }) {
  const isTipToTip = support.name === name && support.properties.facing === face
  return allows(facing, isTipToTip ? opposite(face) : face) && {}
}

/** The first that matches applies. @type {[RegExp, Rule][]} */
const RULES = [
  [/_stairs$/, ({ facing, half }, { face }) => and(inHalf(half, face), { heading: facing })],
  [/_slab$/, slab],
  [
    /_door$/,
    ({ facing, hinge }) => ({
      heading: facing,
      aside: hinge && turned(facing, hinge === 'right' ? 1 : -1),
    }),
  ],
  [/_trapdoor$/, trapdoor],
  [
    /_bed$|_gate$|campfire$|^decorated_pot$|^calibrated_sculk_sensor$/,
    ({ facing }) => ({ heading: facing }),
  ],
  [/anvil$/, ({ facing }) => ({ heading: turned(facing, -1) })],
  [/(?<!ender_)chest$/, chest],
  [/^observer$/, ({ facing }) => ({ gaze: facing })],
  [
    /piston$|^dispenser$|^dropper$|^barrel$|command_block$/,
    ({ facing }) => ({ gaze: opposite(facing) }),
  ],
  [/^crafter$/, crafter],
  [
    /^hopper$/,
    ({ facing }, { face }) => allows(facing, isWall(face) ? opposite(face) : 'down') && {},
  ],
  [/^end_rod$/, endRod],
  [/shulker_box$|lightning_rod$/, ({ facing }, { face }) => allows(facing, face) && {}],
  [/amethyst_(bud|cluster)$/, ({ facing }, { face }) => allows(facing, face) && { grip: 'face' }],
  [/_button$|^lever$|^grindstone$/, onAnySurface],
  [/^bell$/, bell],
  [
    /(^|soul_|copper_)lantern$/,
    ({ hanging }, { face }) =>
      !isWall(face) && allows(hanging, String(face === 'down')) && { grip: 'centre' },
  ],
  [
    /^cocoa$/,
    ({ facing }, { face }) => isWall(face) && allows(facing, opposite(face)) && { grip: 'any' },
  ],
  [
    /_wall_hanging_sign$/,
    ({ facing }, { face }) =>
      isWall(face) &&
      axisOf(facing ?? 'up') !== axisOf(face) && { gaze: opposite(facing), grip: 'face' },
  ],
  [/wall_(torch|fan)$|^ladder$|^tripwire_hook$/, onWall('face')],
  [/wall_(sign|banner|skull|head)$/, onWall('any')],
  [/_hanging_sign$/, hangingSign],
  [/torch$/, (_, { face }) => face === 'up' && { grip: 'centre' }],
  [
    /_(sign|banner)$/,
    ({ rotation }, { face }) => face === 'up' && { yaw: yawOf(rotation, 180), grip: 'any' },
  ],
  [/_(skull|head)$/, ({ rotation }, { face }) => face === 'up' && { yaw: yawOf(rotation, 0) }],
  [/rail$/, ({ shape }) => ({ heading: shape?.split('_')[0] })],
]

/** @type {Rule} */
const ordinary = ({ axis, facing }, { face }) =>
  allows(axis, axisOf(face)) && { heading: opposite(facing) }

/** @type {Rule} */
function demandOf(wanted, contact) {
  const rule = RULES.find(([names]) => names.test(contact.name))?.[1] ?? ordinary
  return rule(wanted, contact)
}

module.exports = { DIRECTIONS, demandOf }
