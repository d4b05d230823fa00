const { blockNamed } = require('../data/blocks')
const { dropAt } = require('../entities/dropped-item')
const { wear } = require('../entities/inventory')
const { FACES, OPPOSITE, SIDES, sideOfYaw } = require('../geometry')

/** Shears carve a pumpkin, and its seeds fall out. @param {Game} game */
function install(game) {
  game.itemUses.push(({ player, position, block, face, slot }) => {
    if (block.name !== 'pumpkin' || player.inventory[slot]?.name !== 'shears') return false
    const facing = SIDES.includes(face) ? face : OPPOSITE[sideOfYaw(player.yaw)]
    game.setBlock(position, blockNamed('carved_pumpkin', { facing }))
    const front = position.offset(0.5, 0.1, 0.5).plus(FACES[facing].scaled(0.65))
    dropAt(game, front, { name: 'pumpkin_seeds', count: 4 })
    wear(player, slot, 1)
    return true
  })
}

module.exports = { install }
