// Concrete powder sets when it is in water, or when water touches its top or a side.
const { blockNamed, fluidIn } = require('../data/blocks')
const { SIDES } = require('../geometry')

/** @param {Block} block */
const isPowder = ({ name }) => name.endsWith('_concrete_powder')

/** What a block becomes as it takes the place of another. @param {Block} block @param {Block} replaced */
const settingIn = (block, replaced) =>
  isPowder(block) && fluidIn(replaced) === 'water' ? hardened(block) : block

/** @param {Block} powder */
const hardened = ({ name }) => blockNamed(name.replace('_powder', ''))

/** @param {Game} game */
function install(game) {
  game.updates.onChange(isPowder, (position, block) => {
    const isWet = ['up', ...SIDES].some(
      (side) => fluidIn(game.blockBeside(position, side)) === 'water',
    )
    if (isWet) game.setBlock(position, hardened(block))
  })
}

module.exports = { install, settingIn }
