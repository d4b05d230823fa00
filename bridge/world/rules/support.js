// Blocks that need another to hold them, and break when it goes.

const { fluidIn } = require('../data/blocks')
const { FACES, OPPOSITE, SIDES } = require('../geometry')
const { breakUnlessHeld } = require('./breaking')

const SOIL = /^(grass_block|(coarse_|rooted_)?dirt|podzol|mycelium|farmland|moss_block|mud)$/
const CROP = /^(wheat|carrots|potatoes|beetroots|(attached_)?(melon|pumpkin)_stem)$/
const PLANT =
  /^(?!potted).*(_sapling|_tulip)$|^((short|tall)_grass|(large_)?fern|dandelion|poppy|blue_orchid|allium|azure_bluet|oxeye_daisy|cornflower|lily_of_the_valley|sunflower|lilac|rose_bush|peony|sweet_berry_bush)$/
const ON_FLOOR = /_door$|rail$|^(redstone_wire|repeater|comparator|snow|fire|(red|brown)_mushroom)$/

/** These bear as whole blocks, although a body sinks into them. */
const SOFT = /^(soul_sand|mud)$/

/** @param {Block} block */
const isSoil = ({ name }) => SOIL.test(name)

/** The rectangles in which a block touches one side of its cell. @param {Block} block @param {string} face */
function patchesOn(block, face) {
  if (block.name.endsWith('_leaves')) return []
  const step = FACES[face].toArray()
  const axis = step.findIndex(Boolean)
  return (SOFT.test(block.name) ? [[0, 0, 0, 1, 1, 1]] : block.shapes)
    .filter((box) => (step[axis] > 0 ? box[axis + 3] >= 1 : box[axis] <= 0))
    .map((box) =>
      [1, 2].map((by) => [box[(axis + by) % 3], Math.min(1, box[((axis + by) % 3) + 3])]),
    )
}

/** Whether one side of a block is a whole square. @param {Block} block @param {string} face */
function isSturdy(block, face) {
  const areas = patchesOn(block, face).map(([[a, b], [c, d]]) => (b - a) * (d - c))
  return areas.reduce((sum, area) => sum + area, 0) >= 1
}

/** Whether the middle of one side is filled, as on a fence post. @param {Block} block @param {string} face */
const hasCentre = (block, face) =>
  isSturdy(block, face) ||
  patchesOn(block, face).some((patch) => patch.every(([low, high]) => low < 0.45 && high > 0.55))

/** @typedef {{side: string, holds: (other: Block) => boolean}} Need */

/** @param {string} side @returns {Need} */
const firm = (side) => ({ side, holds: (other) => isSturdy(other, OPPOSITE[side]) })

/** @param {string} side @returns {Need} */
const post = (side) => ({ side, holds: (other) => hasCentre(other, OPPOSITE[side]) })

/** Signs and banners hold on to nearly anything, each other included. @param {string} side @returns {Need} */
const anything = (side) => ({
  side,
  holds: ({ name, shapes }) =>
    /_(sign|banner|pressure_plate)$/.test(name) ||
    (shapes.length > 0 && !/_carpet$|^(snow|ladder|repeater|comparator)$/.test(name)),
})

/** @param {RegExp} names @returns {Need} */
const standsOn = (names) => ({ side: 'down', holds: (other) => names.test(other.name) })

/** What holds a block up, leaving aside its other half. @param {Block} block @returns {Need | null} */
function footing({ name, props }) {
  if (props.half === 'upper') return null
  if (CROP.test(name)) return standsOn(/^farmland$/)
  if (PLANT.test(name)) return standsOn(SOIL)
  if (ON_FLOOR.test(name)) return firm('down')
  if (name === 'nether_wart') return standsOn(/^soul_sand$/)
  if (name === 'cactus') return standsOn(/^((red_)?sand|cactus)$/)
  if (name === 'dead_bush') return standsOn(/sand$|terracotta$|dirt$|^grass_block$/)
  if (name === 'sugar_cane') return standsOn(/^((red_)?sand|sugar_cane|grass_block|dirt)$/)
  if (name.endsWith('_carpet')) return { side: 'down', holds: (other) => !other.isAir }
  if (name === 'cocoa')
    return { side: props.facing, holds: (other) => /jungle_(log|wood)$/.test(other.name) }
  if (name === 'bell') {
    if (props.attachment === 'ceiling') return post('up')
    return firm(props.attachment === 'floor' ? 'down' : props.facing)
  }
  if (/wall_(sign|banner)$/.test(name)) return anything(OPPOSITE[props.facing])
  if (/wall_(torch|fan)$|^(ladder|tripwire_hook)$/.test(name)) return firm(OPPOSITE[props.facing])
  if (/_button$|^lever$/.test(name))
    return firm({ floor: 'down', ceiling: 'up' }[props.face] ?? OPPOSITE[props.facing])
  if (/^(soul_)?lantern$/.test(name)) return post(props.hanging === 'true' ? 'up' : 'down')
  if (/torch$|_pressure_plate$/.test(name)) return post('down')
  if (name.endsWith('_hanging_sign')) return props.facing ? null : post('up')
  return /_(sign|banner)$/.test(name) ? anything('down') : null
}

/** The side on which a door, a tall plant or a bed has its other half. @param {Block} block */
function otherHalfSide({ props }) {
  if (props.half === 'lower') return 'up'
  if (props.half === 'upper') return 'down'
  if (props.part) return props.part === 'foot' ? props.facing : OPPOSITE[props.facing]
  return null
}

/** @param {Game} game @param {Vec3} position @param {Block} block */
function isSupported(game, position, block) {
  const need = footing(block)
  if (!need) return true
  const cell = position.plus(FACES[need.side])
  const other = game.block(cell)
  if (block.name === 'sugar_cane' && other.name !== block.name) {
    if (!SIDES.some((side) => fluidIn(game.blockBeside(cell, side)) === 'water')) return false
  }
  return need.holds(other)
}

/** @param {Game} game */
function install(game) {
  const footingSide = (/** @type {Block} */ block) => footing(block)?.side
  breakUnlessHeld(game, footingSide, (block, _, position) => isSupported(game, position, block))
  breakUnlessHeld(game, otherHalfSide, (block, other) => other.name === block.name)
}

module.exports = { install, isSoil, isSupported, isSturdy, otherHalfSide }
