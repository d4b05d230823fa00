const { toWire } = require('../data/stacks')
const { toNbt } = require('../data/text')
const { throwFrom } = require('../entities/dropped-item')
const { stow, useUp } = require('../entities/inventory')

/** The protocol's ids. @type {Record<string, number>} */
const WINDOW_TYPES = {
  rows3: 2,
  rows6: 5,
  square: 6,
  blast_furnace: 10,
  crafting: 12,
  furnace: 14,
  hopper: 16,
  shulker_box: 20,
  smoker: 22,
}

/**
 * Returns a stack from the cursor or a grid. One who has died or left drops it instead.
 * @param {Player} player @param {Stack | null} stack
 */
function giveBack(player, stack) {
  if (!stack) return
  /** @param {number} slotId */
  const report = (slotId) =>
    player.send('set_player_inventory', { slotId, contents: toWire(player.inventory[slotId]) })
  const left = player.alive && player.connection.open ? stow(player, stack, report) : stack
  if (left) throwFrom(player, left)
}

/** Uses up one item, and gives what it leaves. @param {Player} player @param {number} slot @param {Stack | null} left */
function exchange(player, slot, left) {
  useUp(player, slot)
  if (!player.inventory[slot]) player.inventory[slot] = left
  else if (player.mortal) giveBack(player, left)
}

/** Closes the open window without telling the client. @param {Player} player */
function closeMenu(player) {
  const { menu, inventoryMenu } = player
  giveBack(player, menu.cursor)
  menu.cursor = menu.drag = null
  menu.onClose()
  player.menu = inventoryMenu
  // What the client saw of its inventory through that window, it is taken to know still.
  menu.slots.forEach(({ items, index }, seenAt) => {
    const own = inventoryMenu.indexOf(items, index)
    if (own >= 0) inventoryMenu.remote.slots[own] = menu.remote.slots[seenAt]
  })
}

/** Closes an open block's window from the server's side. @param {Player} player */
function forceClose(player) {
  if (player.menu === player.inventoryMenu) return
  player.send('close_window', { windowId: player.menu.id })
  closeMenu(player)
}

/** @param {Menu} menu @param {string} type @param {Text} title */
function openMenu(menu, type, title) {
  const { player } = menu
  forceClose(player)
  menu.id = player.lastWindowId = (player.lastWindowId % 100) + 1
  player.menu = menu
  const inventoryType = WINDOW_TYPES[type]
  player.send('open_window', { windowId: menu.id, inventoryType, windowTitle: toNbt(title) })
  menu.sendAll()
}

module.exports = { exchange, giveBack, closeMenu, forceClose, openMenu }
