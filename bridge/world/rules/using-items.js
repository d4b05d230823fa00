// Food, bows and shields are used for as long as the button is held, and the hand keeps them.

const RELEASE = 5

/** @param {Player} player @param {number} hand */
function startUsing(player, hand) {
  const slot = player.slotOfHand(hand)
  player.using ??= { hand, slot, name: player.inventory[slot]?.name ?? '', ticks: 0 }
  player.show('living_entity_flags', 'byte', player.using.hand ? 3 : 1, 0)
}

/** @param {Player} player */
function stopUsing(player) {
  player.using = null
  player.show('living_entity_flags', 'byte', 0, 0)
}

/** @param {Game} game */
function install(game) {
  game.onAction('block_dig', (player, { status }) => {
    const { using } = player
    if (status !== RELEASE || !using) return
    stopUsing(player)
    if (player.inventory[using.slot]?.name === using.name) game.emit('itemReleased', player, using)
  })
  game.everyPlayerTick((player) => {
    if (!player.using) return
    const { hand, slot, name } = player.using
    if (player.slotOfHand(hand) !== slot || player.inventory[slot]?.name !== name) stopUsing(player)
    else player.using.ticks++
  })
}

module.exports = { install, startUsing, stopUsing }
