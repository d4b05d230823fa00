const { data } = require('../data/registry')
const { fromWire, stackLimit } = require('../data/stacks')
const { click } = require('../windows/clicks')
const { closeMenu, forceClose } = require('../windows/opening')
const { earnsExtraWindow, sendExtraWindow } = require('./paper/extra-windows')

/** @param {Player} player @param {any} packet */
function onClick(player, packet) {
  const { menu } = player
  if (packet.windowId !== menu.id || packet.slot >= menu.slots.length || !menu.stillValid()) return
  const cancelled = player.gameMode === 'spectator'
  if (cancelled && player.game.settings.rules === 'vanilla') return menu.sendAll()
  // A stale click still counts; the client is then sent the whole window.
  const stale = packet.stateId !== menu.stateId
  const extra = earnsExtraWindow(menu, packet)
  if (!cancelled) click(menu, packet.mode, packet.slot, packet.mouseButton)
  if (extra) sendExtraWindow(menu)
  for (const { location, item } of packet.changedSlots) {
    if (menu.slots[location]) menu.remote.slots[location] = fromWire(item)
  }
  menu.remote.cursor = fromWire(packet.cursorItem)
  if (stale) menu.sendAll()
  else menu.sendChanges()
}

/** @param {Player} player @param {any} packet */
function onCreativeSlot({ gameMode, inventoryMenu: menu }, { slot, item }) {
  const stack = fromWire(item)
  if (gameMode !== 'creative' || slot < 1 || !menu.slots[slot]) return
  if (stack && !(stack.name in data.itemsByName)) return
  if (stack && (stack.count <= 0 || stack.count > stackLimit(stack))) return
  menu.set(slot, stack)
  menu.remote.slots[slot] = stack
  menu.afterChange()
}

/** @param {Game} game */
function install(game) {
  game.onPacket('window_click', onClick)
  game.onPacket('set_creative_slot', onCreativeSlot)
  game.onPacket('close_window', closeMenu)
  game.everyClientUpdate(() => {
    for (const player of game.players) {
      player.menu.sendChanges()
      if (!player.menu.stillValid()) forceClose(player)
    }
  })
}

module.exports = { install }
