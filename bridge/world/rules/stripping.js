const { blockNamed } = require('../data/blocks')
const { data } = require('../data/registry')
const { toolOf } = require('../data/tools')
const { wear } = require('../entities/inventory')

/** An axe takes the bark off a log. @param {Game} game */
function install(game) {
  game.itemUses.push(({ player, position, block, slot }) => {
    const stripped = `stripped_${block.name}`
    if (toolOf(player.inventory[slot]).kind !== 'axe' || !data.blocksByName[stripped]) return false
    game.setBlock(position, blockNamed(stripped, block.props))
    wear(player, slot, 1)
    return true
  })
}

module.exports = { install }
