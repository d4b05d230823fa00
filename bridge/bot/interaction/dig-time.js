// How long a dig takes, as the game's client would count it.
const { Vec3 } = require('vec3')
const { eyeOf } = require('../sensing/sight')

/**
 * @param {Bot} bot
 * @param {any} block
 * @param {{atBest?: boolean}} [options] `atBest` is on firm ground, with the head out of water
 * @returns {number} milliseconds, with what is held now
 */
function digTime(bot, block, { atBest = false } = {}) {
  const helmet = bot.inventory.slots[5]
  return block.digTime(
    bot.heldItem?.type ?? null,
    bot.game.gameMode === 'creative',
    !atBest && /water/.test(bot.blockAt(new Vec3(...eyeOf(bot)), false)?.name),
    !atBest && !bot.entity.onGround,
    [bot.heldItem, helmet].flatMap((item) => enchantmentsOf(bot, item)),
    bot.entity.effects,
  )
}

/**
 * From 1.20.5 the library hands over the raw component, where `digTime` wants names and levels.
 * @param {Bot} bot
 * @param {any} item
 * @returns {{name: string, lvl: number}[]}
 */
function enchantmentsOf(bot, item) {
  const found = item?.enchants ?? []
  return (found.enchantments ?? found).map((/** @type {any} */ one) => ({
    name: one.name ?? bot.registry.enchantments[one.id]?.name ?? '',
    lvl: one.lvl ?? one.level,
  }))
}

/** @param {Bot} bot @param {any} item */
const silkTouchOn = (bot, item) =>
  enchantmentsOf(bot, item).some(({ name }) => name === 'silk_touch')

module.exports = { digTime, enchantmentsOf, silkTouchOn }
