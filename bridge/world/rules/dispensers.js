// Dispensers and droppers hold nine stacks. With no redstone here, they never give them out.

const { translate } = require('../data/text')
const { slotsOf, storageMenu } = require('../windows/menu')
const { openMenu } = require('../windows/opening')
const { canKeepOpen, containerAt } = require('./containers')

/** @param {Game} game */
function install(game) {
  game.blockUses.push(({ player, position, block }) => {
    const container = /^(dispenser|dropper)$/.test(block.name) && containerAt(game, position)
    if (!container) return false
    const menu = storageMenu(player, slotsOf(container.items))
    menu.stillValid = () => canKeepOpen(player, container)
    openMenu(menu, 'square', translate(`container.${block.name}`))
    return true
  })
}

module.exports = { install }
