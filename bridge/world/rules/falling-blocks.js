const { AIR, isReplaceable } = require('../data/blocks')
const { FallingBlock } = require('../entities/falling-block')

const DELAY_TICKS = 2

/** @param {Block} block */
const isHeavy = ({ name }) =>
  /^((red_)?sand|gravel|.*_concrete_powder|.*anvil|dragon_egg)$/.test(name)

/** Generated sand stays where it is until something beside it changes. @param {Game} game */
function install(game) {
  /** @param {Vec3} position */
  const unsupported = (position) => isReplaceable(game.blockBeside(position, 'down'))
  game.updates.onChange(isHeavy, (position) => {
    if (unsupported(position)) game.updates.schedule(position, DELAY_TICKS)
  })
  game.updates.onDue(isHeavy, (position, block) => {
    if (!unsupported(position)) return
    game.setBlock(position, AIR)
    game.add(new FallingBlock(game, position.offset(0.5, 0, 0.5), block))
  })
}

module.exports = { install }
