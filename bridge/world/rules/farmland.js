// Farmland is wet near water. It turns to dirt when it dries out bare, is covered, or is landed on.
const { blockNamed, fluidIn } = require('../data/blocks')
const { random } = require('../data/chance')
const { cellsIn, overlaps, shifted } = require('../geometry')

const WATER_REACH = 4
const WET = 7
const KEEPS_IT_TILLED = /^(wheat|carrots|potatoes|beetroots|(attached_)?(melon|pumpkin)_stem)$/
const HARMLESS_FALL = 0.5
/** Width squared times height. Chickens and the young are smaller. */
const TRAMPLING_SIZE = 0.512

/** @param {Game} game @param {Vec3} position */
function isNearWater(game, position) {
  const box = [-WATER_REACH, 0, -WATER_REACH, WATER_REACH + 1, 2, WATER_REACH + 1]
  return cellsIn(shifted(box, position)).some((cell) => fluidIn(game.block(cell)) === 'water')
}

/** Dirt is a little higher, so whoever stands there is lifted. @param {Game} game @param {Vec3} position */
function turnToDirt(game, position) {
  const added = shifted([0, 15 / 16, 0, 1, 1, 1], position)
  for (const entity of game.entities.values()) {
    if (overlaps(entity.box(), added))
      entity.teleport(entity.position.offset(0, position.y + 1 - entity.position.y, 0))
  }
  game.setBlock(position, blockNamed('dirt'))
}

/** @param {Block} block */
const isFarmland = ({ name }) => name === 'farmland'

/** @param {Game} game */
function install(game) {
  game.updates.onRandomTick(isFarmland, (position, { props }) => {
    const moisture = Number(props.moisture)
    if (isNearWater(game, position)) game.setProps(position, { moisture: WET })
    else if (moisture > 0) game.setProps(position, { moisture: moisture - 1 })
    else if (!KEEPS_IT_TILLED.test(game.blockBeside(position, 'up').name))
      turnToDirt(game, position)
  })
  game.updates.onChange(isFarmland, (position, _, from) => {
    if (from === 'up' && game.blockBeside(position, 'up').isCube) turnToDirt(game, position)
  })
  game.on('landed', ({ type, width, height, fallDistance }, floor) => {
    if (!isFarmland(game.block(floor)) || width * width * height <= TRAMPLING_SIZE) return
    if (type !== 'player' && !game.gamerules.mobGriefing) return
    if (random() < fallDistance - HARMLESS_FALL) turnToDirt(game, floor)
  })
}

module.exports = { install }
