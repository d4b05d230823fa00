// Paper sends the whole window at times when Mojang's server sends nothing.

const { isSpawnProtected } = require('../protection')
const { reachesBlock } = require('../reach')
const { toVec3 } = require('../../geometry')

/** Shift click, hotbar key and double click. */
const MODES_THAT_CHANGE_OTHER_SLOTS = [1, 2, 6]
const DRAG_MODE = 5
/** Paper writes each window by itself, so a client cannot count on reading them together. */
const GAP_MS = 20

/**
 * Asked before the click is made. A spectator's click is cancelled, as a plugin's would be.
 * @param {Menu} menu @param {{slot: number, mode: number}} click
 */
function earnsExtraWindow(menu, { slot, mode }) {
  const { game, gameMode } = menu.player
  if (game.settings.rules !== 'paper' || mode === DRAG_MODE) return false
  if (gameMode === 'spectator') return MODES_THAT_CHANGE_OTHER_SLOTS.includes(mode)
  return Boolean(menu.slots[slot]?.onCraft && menu.get(slot))
}

/** @param {Menu} menu */
function sendExtraWindow(menu) {
  menu.sendAll()
  const { connection, game } = menu.player
  // In lockstep the rest comes with the next step.
  connection.holdOutput(game.pacer.isLockstep && connection.followsTicks ? undefined : GAP_MS)
}

/** @param {Game} game */
function install(game) {
  if (game.settings.rules !== 'paper') return
  game.onAction('block_place', (player, { location }) => {
    const position = toVec3(location)
    const refused = player.teleportedAt !== null || isSpawnProtected(player, position)
    if (refused && reachesBlock(player, position)) player.menu.sendAll()
  })
}

module.exports = { install, earnsExtraWindow, sendExtraWindow }
