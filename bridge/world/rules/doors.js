// Doors, trapdoors and gates. Iron ones do not open by hand.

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
    const changes = { open, ...(turns && { facing: heading }) }
    const side = otherHalfSide(block)
    for (const cell of side ? [position, position.plus(FACES[side])] : [position]) {
      if (game.block(cell).name === block.name) game.setProps(cell, changes)
    }
    return true
  })
}

module.exports = { install }
