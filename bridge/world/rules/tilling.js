const { blockNamed } = require('../data/blocks')
const { toolOf } = require('../data/tools')
const { wear } = require('../entities/inventory')

const TILLABLE = /^(grass_block|dirt|dirt_path)$/

/** @param {Game} game */
function install(game) {
  game.itemUses.push(({ player, position, block, face, slot }) => {
    if (toolOf(player.inventory[slot]).kind !== 'hoe' || !TILLABLE.test(block.name)) return false
    if (face === 'down' || !game.blockBeside(position, 'up').isAir) return false
    game.setBlock(position, blockNamed('farmland'))
    wear(player, slot, 1)
    return true
  })
}

module.exports = { install }
