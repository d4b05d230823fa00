// Doors, trapdoors and gates. Iron ones do not open by hand.

const { withProps } = require('../data/blocks')
const { FACES, OPPOSITE, sideOfYaw } = require('../geometry')
const { otherHalfSide } = require('./support')

const OPENS_BY_HAND = /^(?!iron_).*_(door|trapdoor|fence_gate)$/

/** @param {Game} game */
function install(game) {
  game.blockUses.push(({ player, position, block }) => {
    if (!OPENS_BY_HAND.test(block.name)) return false
    const open = block.props.open !== 'true'
    const heading = sideOfYaw(player.yaw)
    // A gate swings away from whoever opens it.
    const turns = open && block.name.endsWith('_gate') && block.props.facing === OPPOSITE[heading]
    const side = otherHalfSide(block)
    for (const cell of side ? [position, position.plus(FACES[side])] : [position]) {
      const half = game.block(cell)
      if (half.name === block.name)
        game.setBlock(cell, withProps(half, { open, ...(turns && { facing: heading }) }))
    }
    return true
  })
}

module.exports = { install }
