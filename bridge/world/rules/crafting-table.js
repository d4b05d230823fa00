const { translate } = require('../data/text')
const { tableMenu } = require('../windows/crafting-menus')
const { openMenu } = require('../windows/opening')
const { staysInReach } = require('./reach')

/** @param {Game} game */
function install(game) {
  game.blockUses.push(({ player, position, block }) => {
    if (block.name !== 'crafting_table') return false
    const menu = tableMenu(player)
    menu.stillValid = () => game.block(position) === block && staysInReach(player, position)
    openMenu(menu, 'crafting', translate('container.crafting'))
    return true
  })
}

module.exports = { install }
