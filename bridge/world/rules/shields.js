// A shield that has been up for a quarter of a second stops what comes from the front.
const { wear } = require('../entities/inventory')
const { lookVector } = require('../geometry')
const { startUsing } = require('./using-items')

const RAISING_TICKS = 5
const LEAST_WEARING_DAMAGE = 3
const BLOCKED = 29

/** Wears the shield if it takes the blow. @param {Player} player @param {number} amount @param {Entity} source */
function blocks(player, amount, source) {
  const { using } = player
  if (using?.name !== 'shield' || using.ticks < RAISING_TICKS) return false
  if (source.position.minus(player.position).dot(lookVector(player.yaw, 0)) <= 0) return false
  if (amount >= LEAST_WEARING_DAMAGE) wear(player, using.slot, 1 + Math.floor(amount))
  player.signal(BLOCKED)
  return true
}

/** @param {Game} game */
function install(game) {
  game.onAction('use_item', (player, { hand }) => {
    if (player.inventory[player.slotOfHand(hand)]?.name === 'shield') startUsing(player, hand)
  })
}

module.exports = { install, blocks }
