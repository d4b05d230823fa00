// What containers hold, from their block entities.

const { enchantmentsFrom } = require('../data/enchantments')
const { stackLimit } = require('../data/stacks')
const { savedName } = require('../data/text')
const { warn } = require('../notices')
const { itemName } = require('./names')

const MAX_SLOTS = 27

/** From 1.21.5 there is no `levels` around them. @param {any} item @returns {[string, number][]} */
function readLevels({ components, tag }) {
  const given = components?.['minecraft:enchantments']
  if (given) return Object.entries(given.levels ?? given)
  const listed = Array.isArray(tag?.Enchantments) ? tag.Enchantments : []
  return listed.map((/** @type {any} */ { id, lvl }) => [String(id), lvl])
}

/** Before 1.20.5 a stack had `Count` and `tag`. @param {any} item @returns {Stack | null} */
function readStack(item) {
  const name = typeof item.id === 'string' && itemName(item.id)
  const count = item.count ?? item.Count ?? 1
  if (!name || name === 'air' || !(count > 0)) return null
  const damage = item.components?.['minecraft:damage'] ?? item.tag?.Damage
  const enchantments = enchantmentsFrom(readLevels(item))
  const customName = savedName(
    item.components?.['minecraft:custom_name'] ?? item.tag?.display?.Name,
  )
  const stack = {
    name,
    count,
    enchantments,
    ...(customName && { customName }),
    ...(damage > 0 && { damage }),
  }
  return { ...stack, count: Math.min(count, stackLimit(stack)) }
}

/** @param {any} entity a block entity @returns {Contents} */
function readContents(entity) {
  if (entity.LootTable) {
    warn(
      'Chests that nobody has opened in the save are empty here: the game makes their loot when they are first opened.',
    )
  }
  const items = new Array(MAX_SLOTS).fill(null)
  for (const item of Array.isArray(entity.Items) ? entity.Items : []) {
    const slot = item.Slot ?? 0
    if (slot in items) items[slot] = readStack(item)
  }
  // 1.21.4 renamed a furnace's clocks.
  const fuelLeft = entity.lit_time_remaining ?? entity.BurnTime
  if (!(fuelLeft > 0)) return { items }
  const cooked = entity.cooking_time_spent ?? entity.CookTime ?? 0
  const fuelTotal = entity.lit_total_time ?? fuelLeft
  return { items, heat: { fuelLeft, fuelTotal, cooked, input: items[0]?.name ?? null } }
}

module.exports = { readContents }
