const { protectionOf } = require('../data/armour')
const { chance } = require('../data/chance')
const { levelOf } = require('../data/enchantments')
const { data } = require('../data/registry')
const { less, sameKind, stackLimit } = require('../data/stacks')

const OFF_HAND = 40
const STORAGE = Array.from({ length: 36 }, (_, slot) => slot)

/** Entity events for a broken item, by inventory slot. @type {Record<number, number>} */
const BREAK_EVENTS = { 36: 52, 37: 51, 38: 50, 39: 49, [OFF_HAND]: 48 }
const MAIN_HAND_BROKE = 47

/**
 * Stows a stack as a pickup does: onto its own kind first, then into the first empty slots.
 * @param {Player} player @param {Stack} stack @param {(slot: number) => void} [onFilled]
 * @returns {Stack | null} what did not fit
 */
function stow(player, stack, onFilled) {
  const { inventory } = player
  const started = [player.selected, OFF_HAND, ...STORAGE].filter((i) =>
    sameKind(inventory[i], stack),
  )
  let left = stack.count
  for (const slot of [...started, ...STORAGE.filter((i) => !inventory[i])]) {
    const had = inventory[slot]?.count ?? 0
    const moved = Math.min(left, stackLimit(stack) - had)
    if (moved <= 0) continue
    inventory[slot] = { ...stack, count: had + moved }
    left -= moved
    onFilled?.(slot)
  }
  return less(stack, stack.count - left)
}

/** @param {Player} player @param {number} slot */
function useUp(player, slot) {
  if (player.gameMode !== 'creative') player.inventory[slot] = less(player.inventory[slot], 1)
}

/** Wears an item down, and breaks it at the end. @param {Player} player @param {number} slot @param {number} points */
function wear(player, slot, points) {
  const stack = player.inventory[slot]
  const durability = stack && data.itemsByName[stack.name].maxDurability
  if (!durability || player.gameMode === 'creative') return
  const level = levelOf(stack, 'unbreaking')
  const sparing = (level / (level + 1)) * (protectionOf(stack).points ? 0.4 : 1)
  let damage = (stack.damage ?? 0) + points
  for (let point = 0; level && point < points; point++) damage -= chance(sparing)
  player.inventory[slot] = damage < durability ? { ...stack, damage } : null
  if (damage >= durability) player.signal(BREAK_EVENTS[slot] ?? MAIN_HAND_BROKE)
}

module.exports = { OFF_HAND, stow, useUp, wear }
