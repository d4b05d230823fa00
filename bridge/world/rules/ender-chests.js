// Every ender chest shows a player that player's own 27 slots.

const { translate } = require('../data/text')
const { slotsOf, storageMenu } = require('../windows/menu')
const { openMenu } = require('../windows/opening')
const { isLidBlocked } = require('./chests')
const { staysInReach } = require('./reach')

/** @param {Game} game */
function install(game) {
  game.blockUses.push(({ player, position, block }) => {
    if (block.name !== 'ender_chest') return false
    if (isLidBlocked(game, position)) return true
    const menu = storageMenu(player, slotsOf(player.enderItems))
    menu.stillValid = () =>
      game.block(position).name === block.name && staysInReach(player, position)
    openMenu(menu, 'rows3', translate('container.enderchest'))
    return true
  })
}

module.exports = { install }
