const { chance } = require('../data/chance')
const { leftoverOf } = require('../data/recipes')
const { data } = require('../data/registry')
const { exchange } = require('../windows/opening')
const { addEffect, removeEffect } = require('./effects')
const { feed } = require('./hunger')
const { startUsing, stopUsing } = require('./using-items')

const FINISHED_USING = 9
const EATEN_WHEN_FULL = /golden_apple$|^(chorus_fruit|honey_bottle|suspicious_stew|milk_bucket)$/

/** @type {Record<string, number>} */
const UNUSUAL_TICKS = { dried_kelp: 16, honey_bottle: 40 }

/** @type {Record<string, [effect: string, seconds: number, amplifier: number, probability: number][]>} */
const SIDE_EFFECTS = {
  rotten_flesh: [['hunger', 30, 0, 0.8]],
  chicken: [['hunger', 30, 0, 0.3]],
  spider_eye: [['poison', 5, 0, 1]],
  poisonous_potato: [['poison', 5, 0, 0.6]],
  pufferfish: [
    ['poison', 60, 1, 1],
    ['hunger', 15, 2, 1],
  ],
  golden_apple: [
    ['regeneration', 5, 1, 1],
    ['absorption', 120, 0, 1],
  ],
  enchanted_golden_apple: [
    ['regeneration', 20, 1, 1],
    ['absorption', 120, 3, 1],
    ['resistance', 300, 0, 1],
    ['fire_resistance', 300, 0, 1],
  ],
}

/** @param {string} name */
const isEdible = (name) => name in data.foodsByName || name === 'milk_bucket'

/** @param {Player} player @param {number} hand */
function start(player, hand) {
  const name = player.inventory[player.slotOfHand(hand)]?.name ?? ''
  const wanted = player.food < 20 || EATEN_WHEN_FULL.test(name) || player.gameMode === 'creative'
  if (isEdible(name) && wanted) startUsing(player, hand)
}

/** @param {Player} player @param {number} slot @param {string} name */
function swallow(player, slot, name) {
  player.send('entity_status', { entityId: player.id, entityStatus: FINISHED_USING })
  if (name === 'milk_bucket')
    for (const effect of player.effects.keys()) removeEffect(player, effect)
  else feed(player, data.foodsByName[name].foodPoints, data.foodsByName[name].saturation)
  for (const [effect, seconds, amplifier, probability] of SIDE_EFFECTS[name] ?? []) {
    if (chance(probability)) addEffect(player, effect, seconds * 20, amplifier)
  }
  exchange(player, slot, leftoverOf({ name, count: 1 }))
}

/** @param {Game} game */
function install(game) {
  game.onAction('use_item', (player, { hand }) => start(player, hand))
  game.everyPlayerTick((player) => {
    if (!player.using) return
    const { slot, name, ticks } = player.using
    if (!isEdible(name) || ticks < (UNUSUAL_TICKS[name] ?? 32)) return
    stopUsing(player)
    swallow(player, slot, name)
  })
}

module.exports = { install }
