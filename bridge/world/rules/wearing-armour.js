const { protectionOf, wornIn } = require('../data/armour')

/** Using a piece of armour swaps it with the one being worn. @param {Game} game */
function install(game) {
  game.onAction('use_item', (player, { hand }) => {
    const { inventory } = player
    const slot = player.slotOfHand(hand)
    const piece = inventory[slot]
    if (!piece || !protectionOf(piece).points) return
    inventory[slot] = inventory[wornIn(piece)]
    inventory[wornIn(piece)] = piece
  })
}

module.exports = { install }
