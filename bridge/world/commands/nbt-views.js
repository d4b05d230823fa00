// Entities, containers and stacks in the game's NBT layout.

const { FIRST_ARMOUR_SLOT } = require('../data/armour')
const { enchantmentsFrom } = require('../data/enchantments')
const { data } = require('../data/registry')
const { FURNACES } = require('../data/smelting')
const { stackLimit } = require('../data/stacks')
const { savedName } = require('../data/text')
const { DroppedItem } = require('../entities/dropped-item')
const { OFF_HAND } = require('../entities/inventory')
const { Living } = require('../entities/living')
const { Mob } = require('../entities/mob')
const { GAME_MODES, Player } = require('../entities/player')
const { containerAt } = require('../rules/containers')
const { cookTicks, heatOf } = require('../rules/furnaces')
const { traitsTag } = require('./mob-traits')
const { byte, double, float, int, isCompound, numberIn, short } = require('./snbt')

/** @param {Stack} stack @param {number} [slot] @returns {Compound} */
function stackTag({ name, count, damage, enchantments, customName, contents }, slot) {
  const levels = Object.entries(enchantments ?? {}).map(([id, n]) => [`minecraft:${id}`, int(n)])
  /** @type {Compound} */
  const components = {
    ...(damage ? { 'minecraft:damage': int(damage) } : {}),
    ...(enchantments && { 'minecraft:enchantments': { levels: Object.fromEntries(levels) } }),
    ...(customName && { 'minecraft:custom_name': JSON.stringify(customName) }),
    ...(contents && {
      'minecraft:container': contents.flatMap((one, at) =>
        one ? [{ item: stackTag(one), slot: int(at) }] : [],
      ),
    }),
  }
  return {
    count: int(count),
    ...(slot === undefined ? {} : { Slot: byte(slot) }),
    ...(Object.keys(components).length > 0 && { components }),
    id: `minecraft:${name}`,
  }
}

/** @param {Tag | undefined} tag @param {number} least */
const wholeIn = (tag, least) => Math.max(least, Math.trunc(numberIn(tag) ?? least))

/** With or without `levels` around them. @param {Tag | undefined} tag @returns {[string, number][]} */
function levelsIn(tag) {
  if (!isCompound(tag)) return []
  if (tag.levels) return levelsIn(tag.levels)
  return Object.entries(tag).map(([name, level]) => [name, numberIn(level) ?? 0])
}

/** @param {Tag | undefined} tag @returns {Stack | null} */
function stackFromTag(tag) {
  if (!isCompound(tag) || typeof tag.id !== 'string') return null
  const name = tag.id.replace('minecraft:', '')
  if (name === 'air' || !Object.hasOwn(data.itemsByName, name)) return null
  const components = isCompound(tag.components) ? tag.components : {}
  const damage = wholeIn(components['minecraft:damage'] ?? components.damage, 0)
  const levels = levelsIn(components['minecraft:enchantments'] ?? components.enchantments)
  const stack = {
    name,
    count: wholeIn(tag.count, 1),
    damage,
    enchantments: enchantmentsFrom(levels),
    customName: savedName(components['minecraft:custom_name'] ?? components.custom_name),
  }
  return { ...stack, count: Math.min(stack.count, stackLimit(stack)) }
}

/** @param {Items} items */
const itemsTag = (items, slotNumber = (/** @type {number} */ index) => index) =>
  items.flatMap((stack, index) => (stack ? [stackTag(stack, slotNumber(index))] : []))

/** @param {number} index */
function savedSlot(index) {
  if (index === OFF_HAND) return -106
  return index >= FIRST_ARMOUR_SLOT ? 100 + index - FIRST_ARMOUR_SLOT : index
}

/** @param {Player} player @returns {Compound} */
function playerTag(player) {
  return {
    Dimension: 'minecraft:overworld',
    playerGameType: int(GAME_MODES.indexOf(player.gameMode)),
    foodLevel: int(player.food),
    foodSaturationLevel: float(player.saturation),
    foodExhaustionLevel: float(player.exhaustion),
    XpLevel: int(0),
    SleepTimer: short(Math.min(100, player.sleep?.ticks ?? 0)),
    ...(player.spawnPoint && {
      SpawnX: int(player.spawnPoint.x),
      SpawnY: int(player.spawnPoint.y),
      SpawnZ: int(player.spawnPoint.z),
    }),
    SelectedItemSlot: int(player.selected),
    ...(player.held ? { SelectedItem: stackTag(player.held) } : {}),
    Inventory: itemsTag(player.inventory, savedSlot),
    EnderItems: itemsTag(player.enderItems),
  }
}

/** @param {Living} being @returns {Compound} */
function livingTag(being) {
  const effects = [...being.effects].map(([name, { amplifier, ticks }]) => ({
    duration: int(ticks),
    amplifier: byte(amplifier),
    id: `minecraft:${name}`,
  }))
  return {
    Health: float(being.health),
    AbsorptionAmount: float(being.absorption),
    Air: short(being.air),
    Fire: short(being.fireTicks || (being instanceof Player ? -20 : -1)),
    FallDistance: float(being.fallDistance),
    ...(being.frozenTicks > 0 ? { TicksFrozen: int(being.frozenTicks) } : {}),
    ...(effects.length > 0 ? { active_effects: effects } : {}),
  }
}

/** @param {Entity} entity @returns {Compound} */
function entityTag(entity) {
  return {
    Pos: entity.position.toArray().map(double),
    Motion: entity.velocity.toArray().map(double),
    Rotation: [float(entity.yaw), float(entity.pitch)],
    OnGround: byte(entity.onGround),
    ...(entity.tags.length > 0 ? { Tags: entity.tags } : {}),
    ...(entity instanceof Living ? livingTag(entity) : {}),
    ...(entity instanceof Mob ? traitsTag(entity) : {}),
    ...(entity instanceof Player ? playerTag(entity) : {}),
    ...(entity instanceof DroppedItem && {
      Age: short(entity.age),
      PickupDelay: short(entity.pickupDelay),
      Item: stackTag(entity.stack),
    }),
  }
}

/** @param {Game} game @param {Vec3} position @returns {Compound | undefined} */
function blockTag(game, position) {
  const container = containerAt(game, position)
  if (!container) return undefined
  const { name, items } = container
  const { x, y, z } = position
  const tag = { x: int(x), y: int(y), z: int(z), Items: itemsTag(items), id: `minecraft:${name}` }
  if (!(name in FURNACES)) return tag
  const heat = heatOf(container)
  return {
    ...tag,
    lit_time_remaining: short(heat.fuelLeft),
    lit_total_time: short(heat.fuelTotal),
    cooking_time_spent: short(heat.cooked),
    cooking_total_time: short(cookTicks(container)),
  }
}

/** @param {Container} container @param {Compound} tag */
function loadContainer({ items }, { Items: entries }) {
  if (!Array.isArray(entries)) return
  items.fill(null)
  for (const entry of entries.filter(isCompound)) {
    const slot = numberIn(entry.Slot) ?? 0
    if (slot in items) items[slot] = stackFromTag(entry)
  }
}

module.exports = { entityTag, blockTag, levelsIn, stackFromTag, loadContainer }
