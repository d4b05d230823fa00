const { less } = require('../data/stacks')
const { throwFrom } = require('../entities/dropped-item')
const { OFF_HAND } = require('../entities/inventory')

const STATUS = { dropStack: 3, dropOne: 4, swapHands: 6 }

/** @param {Player} player @param {boolean} all */
function dropHeld(player, all) {
  const { held, inventory, selected, menu } = player
  if (!held) return
  const count = all ? held.count : 1
  inventory[selected] = less(held, count)
  // The client is taken to have predicted this, so it is not told.
  menu.remote.slots[menu.indexOf(inventory, selected)] = inventory[selected]
  throwFrom(player, { ...held, count })
}

/** @param {Game} game */
function install(game) {
  game.onPacket('held_item_slot', (player, { slotId }) => {
    if (slotId >= 0 && slotId < 9) player.selected = slotId
  })
  game.onAction('arm_animation', (player, { hand }) => {
    game.broadcast('animation', { entityId: player.id, animation: hand ? 3 : 0 }, player.watchers)
  })
  game.onAction('block_dig', (player, { status }) => {
    const { inventory, held } = player
    if (player.gameMode === 'spectator') return
    if (status === STATUS.dropStack || status === STATUS.dropOne)
      dropHeld(player, status === STATUS.dropStack)
    if (status !== STATUS.swapHands) return
    inventory[player.selected] = inventory[OFF_HAND]
    inventory[OFF_HAND] = held
  })
}

module.exports = { install }
