// Blocks that need another to hold them, and break when it goes.

/** @import { Block, Game, Vec3 } from '../types' */
const { fluidIn } = require('../data/blocks')
const { FACES, OPPOSITE, SIDES } = require('../geometry')
const { breakBlock } = require('./breaking')

const SOIL = /^(grass_block|(coarse_|rooted_)?dirt|podzol|mycelium|farmland|moss_block|mud)$/
const CROP = /^(wheat|carrots|potatoes|beetroots|(melon|pumpkin)_stem)$/
const PLANT =
  /^(?!potted).*(_sapling|_tulip)$|^((short|tall)_grass|(large_)?fern|dandelion|poppy|blue_orchid|allium|azure_bluet|oxeye_daisy|cornflower|lily_of_the_valley|sunflower|lilac|rose_bush|peony|sweet_berry_bush)$/
const ON_FLOOR =
  /_door$|rail$|_pressure_plate$|^(redstone_wire|repeater|comparator|snow|fire|(red|brown)_mushroom)$/

/** Whether one side of a block is a whole square. @param {Block} block @param {string} face */
function isSturdy(block, face) {
  if (block.name.endsWith('_leaves')) return false
  const step = FACES[face].toArray()
  const axis = step.findIndex(Boolean)
  return block.shapes.some(
    (box) =>
      (step[axis] > 0 ? box[axis + 3] === 1 : box[axis] === 0) &&
      [0, 1, 2].every((other) => other === axis || (box[other] === 0 && box[other + 3] === 1)),
  )
}

/** @typedef {{side: string, holds: (other: Block) => boolean}} Need */

/** @param {string} side @returns {Need} */
const firm = (side) => ({ side, holds: (other) => isSturdy(other, OPPOSITE[side]) })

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
  if (/wall_(torch|sign|banner)$|^ladder$/.test(name) || props.face === 'wall')
    return firm(OPPOSITE[props.facing])
  if (/_button$|^lever$/.test(name)) return firm(props.face === 'floor' ? 'down' : 'up')
  if (!/torch$|(?<!hanging)_sign$|_banner$/.test(name)) return null
  return {
    side: 'down',
    holds: (other) => isSturdy(other, 'up') || /_fence$|_wall$/.test(other.name),
  }
}

/** The side on which a door, a tall plant or a bed has its other half. @param {Block} block */
function otherHalfSide({ props }) {
  if (props.half === 'lower' || props.half === 'upper')
    return props.half === 'lower' ? 'up' : 'down'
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
    if (!SIDES.some((side) => fluidIn(game.block(cell.plus(FACES[side]))) === 'water')) return false
  }
  return need.holds(other)
}

/** @param {Game} game */
function install(game) {
  game.updates.onChange(
    (block) => footing(block) !== null,
    (position, block, from) => {
      if (from === footing(block)?.side && !isSupported(game, position, block))
        breakBlock(game, position)
    },
  )
  game.updates.onChange(
    (block) => otherHalfSide(block) !== null,
    (position, block, from) => {
      if (!from || from !== otherHalfSide(block)) return
      if (game.block(position.plus(FACES[from])).name !== block.name) breakBlock(game, position)
    },
  )
}

module.exports = { install, isSupported, isSturdy, otherHalfSide }
