const { OFF_HAND } = require('../entities/inventory')

/** Pages and titles are not kept. @param {Game} game */
function install(game) {
  game.onAction('edit_book', (player, { hand: slot, title }) => {
    const isAtHand = slot < 9 || slot === OFF_HAND
    if (isAtHand && typeof title === 'string' && player.inventory[slot]?.name === 'writable_book')
      player.inventory[slot] = { name: 'written_book', count: 1 }
  })
}

module.exports = { install }
