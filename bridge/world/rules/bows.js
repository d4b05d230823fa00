// A bow is fully drawn after a second, and shoots when it is let go.
const { Arrow } = require('../entities/arrow')
const { OFF_HAND, useUp, wear } = require('../entities/inventory')
const { lookVector } = require('../geometry')
const { startUsing } = require('./using-items')

const FULL_SPEED = 3
const LEAST_POWER = 0.1

/** The slot of the next arrow, or -1. @param {Player} player */
const quiver = ({ inventory }) =>
  inventory[OFF_HAND]?.name === 'arrow'
    ? OFF_HAND
    : inventory.findIndex((stack) => stack?.name === 'arrow')

/** @param {Player} player */
const hasArrow = (player) => quiver(player) >= 0 || player.gameMode === 'creative'

/** @param {Game} game */
function install(game) {
  game.onAction('use_item', (player, { hand }) => {
    const isBow = player.inventory[player.slotOfHand(hand)]?.name === 'bow'
    if (isBow && hasArrow(player)) startUsing(player, hand)
  })
  game.on('itemReleased', (player, { name, slot, ticks }) => {
    const seconds = ticks / 20
    const power = Math.min(1, (seconds * seconds + 2 * seconds) / 3)
    if (name !== 'bow' || power < LEAST_POWER || !hasArrow(player)) return
    const arrow = new Arrow(player, lookVector(player.yaw, player.pitch), power * FULL_SPEED, 1)
    game.add(Object.assign(arrow, { critical: power === 1, canBePickedUp: player.mortal }))
    useUp(player, quiver(player))
    wear(player, slot, 1)
  })
}

module.exports = { install }
