// What a block state means to a body. Geometry comes from its collision boxes. Names are used only
// for what boxes cannot tell: fluids, harm, climbing, and what opens by hand.
const facts = require('../../game-facts.json')

/** @typedef {ReturnType<typeof kindOf> & {toggled?: Kind}} Kind `toggled` is a door after a click */

const WATER = new Set([...facts.water, ...facts.waterPlants])
const PASSABLE =
  /^((soul_)?(camp)?fire|(cob)?web|magma(_block)?|powder_snow|sweet_berry_bush|wither_rose|bubble_column)$/
const AVOIDED = /^(cactus|(nether_|end_)?portal|end_gateway|tripwire|lava_cauldron|turtle_egg)$/
/** The game shifts these sideways by an amount that depends on the place, or tilts them. */
const UNSTEADY = /^(bamboo|pointed_dripstone|big_dripleaf)$/
const CLIMBABLE = /^(ladder|vine|(weeping|twisting|cave)_vines(_plant)?)$/
const DOOR = new RegExp(facts.patterns.opensByHand)
/** @type {Record<string, number>} */
const SLIPPERINESS = {
  ice: 0.98,
  packed_ice: 0.98,
  frosted_ice: 0.98,
  blue_ice: 0.989,
  slime_block: 0.8,
}
const CUBE = [0, 0, 0, 1, 1, 1]
const HALF_WIDTH = facts.halfWidth
/** On a carpet or thin snow the feet count as in its cell, on a slab as in the one above. */
const THIN = 0.2
/** A walk may end this far from the middle of a cell, and the floor must still be underfoot. */
const SLACK = 0.15

/**
 * @param {number[]} box
 * @param {number} axis
 * @param {number} reach from the middle of the cell
 */
const meets = (box, axis, reach) => box[axis] < 0.5 + reach && box[axis + 3] > 0.5 - reach

/**
 * @param {string} name
 * @param {number[][]} shapes
 * @param {Record<string, unknown>} properties
 */
function kindOf(name, shapes, properties) {
  const isUnsteady = UNSTEADY.test(name)
  const boxes = isUnsteady ? [CUBE] : shapes.filter((box) => box[4] > box[1])
  const within = (/** @type {number} */ reach) =>
    boxes.filter((box) => meets(box, 0, reach) && meets(box, 2, reach))
  const topOf = (/** @type {number[][]} */ some) => Math.max(0, ...some.map((box) => box[4]))
  const top = topOf(within(HALF_WIDTH))
  const [lava, passable] = [facts.lava.includes(name), PASSABLE.test(name)]
  const harmful = lava || passable || AVOIDED.test(name)
  const isWide = (/** @type {number[]} */ box) => box[3] - box[0] === 1 && box[5] - box[2] === 1
  return {
    name,
    properties,
    loaded: true,
    /** Collision boxes, within the block. */
    shapes,
    empty: !boxes.length,
    /** A body can be anywhere in it unharmed, above any carpet or beside a ladder. */
    clear: !harmful && (topOf(boxes) <= THIN || CLIMBABLE.test(name)),
    full: shapes.length === 1 && shapes[0].join() === CUBE.join(),
    /** Empty, or one box as wide as the cell, so that no aim is needed. */
    plain: !boxes.length || (boxes.length === 1 && isWide(boxes[0]) && !isUnsteady),
    /** Bottom and top of the boxes that meet a body in the middle of the cell. */
    core: within(HALF_WIDTH).map((box) => [box[1], box[4]]),
    /** Along x and along z: start, end, bottom and top of the boxes that meet a crossing body. */
    lanes: [0, 2].map((axis) =>
      boxes
        .filter((box) => meets(box, 2 - axis, HALF_WIDTH))
        .map((box) => [box[axis], box[axis + 3], box[1], box[4]]),
    ),
    /** Beside each lane: 1 if a box lies on its low side, 2 on its high side. */
    edges: [2, 0].map((side) =>
      boxes.reduce(
        (bits, box) => bits | (meets(box, side, HALF_WIDTH) ? 0 : box[side] < 0.5 ? 1 : 2),
        0,
      ),
    ),
    /** The height at which it carries a body in its middle; 0 if it does not, or not safely. */
    floor: !isUnsteady && top === topOf(within(HALF_WIDTH - SLACK)) ? top : 0,
    /** A body drops into it only from its very middle, as into a cauldron. */
    hollow: topOf(boxes) > top && top > 0 && topOf(within(HALF_WIDTH + SLACK)) > top,
    /** How far a body slides on it, in ticks of its speed. */
    slide: 1 / (1 - 0.91 * (SLIPPERINESS[name] ?? 0.6)),
    water: WATER.has(name) || String(properties.waterlogged) === 'true',
    lava,
    harmful,
    /** Harmful, but a body that is caught in it can walk out. */
    passable,
    climbable: CLIMBABLE.test(name),
    /** A door, gate or trapdoor that opens by hand. */
    door: DOOR.test(name),
  }
}

const AIR = kindOf('air', [], {})
const SCAFFOLD = kindOf('scaffold', [CUBE], {})
const UNLOADED = { ...kindOf('unloaded', [CUBE], {}), loaded: false, floor: 0 }

module.exports = { AIR, HALF_WIDTH, SCAFFOLD, SLACK, THIN, UNLOADED, kindOf }
