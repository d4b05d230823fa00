const { data } = require('../data/registry')
const { less, stackLimit } = require('../data/stacks')
const { translate } = require('../data/text')
const { throwFrom } = require('../entities/dropped-item')
const { OFF_HAND, stow } = require('../entities/inventory')
const { containerAt } = require('../rules/containers')
const { readItem, readItemTest, readLoadedCell } = require('./arguments')
const { failure } = require('./reader')
const { aboutTargets, readPlayers, selfOf } = require('./selectors')

const MAIN_HAND = 98

/** @param {string} group @param {number} count @param {number} first @returns {[string, number][]} */
const numbered = (group, count, first) =>
  Array.from({ length: count }, (_, i) => [`${group}.${i}`, first + i])

const SLOTS = new Map([
  ...numbered('container', 36, 0),
  ...numbered('hotbar', 9, 0),
  ...numbered('inventory', 27, 9),
  ...Object.entries({
    weapon: MAIN_HAND,
    'weapon.mainhand': MAIN_HAND,
    'weapon.offhand': OFF_HAND,
    'armor.feet': 36,
    'armor.legs': 37,
    'armor.chest': 38,
    'armor.head': 39,
  }),
])

/** @param {Stack} stack */
const label = ({ name }) => `[${data.itemsByName[name].displayName}]`

/** @type {Command} */
function give(reader, source) {
  const players = readPlayers(reader, source)
  const stack = readItem(reader)
  const count = reader.more ? reader.integer(1) : 1
  reader.end()
  const limit = stackLimit(stack)
  if (count > limit * 100)
    throw failure('commands.give.failed.toomanyitems', limit * 100, label(stack))
  for (const player of stack.name === 'air' ? [] : players) {
    for (let left = count; left > 0; left -= limit) {
      const spilled = stow(player, { ...stack, count: Math.min(left, limit) })
      if (spilled) throwFrom(player, spilled).pickupDelay = 0
    }
  }
  return aboutTargets('commands.give.success', players, (who) => [count, label(stack), who])
}

/**
 * Covers the crafting grid and the cursor too. A limit of 0 only counts.
 * @param {Player} player @param {(stack: Stack) => boolean} matches @param {number} limit
 */
function clearFrom({ inventory, inventoryMenu, menu }, matches, limit) {
  let found = 0
  /** @param {Stack | null} stack */
  const sift = (stack) => {
    if (!stack || !matches(stack)) return stack
    const count = limit === 0 ? stack.count : Math.min(stack.count, limit - found)
    found += count
    return limit === 0 ? stack : less(stack, count)
  }
  Object.assign(inventory, inventory.map(sift))
  for (const cell of [1, 2, 3, 4]) inventoryMenu.set(cell, sift(inventoryMenu.get(cell)))
  menu.cursor = sift(menu.cursor)
  inventoryMenu.afterChange()
  return found
}

/** @type {Command} */
function clear(reader, source) {
  const players = reader.more ? readPlayers(reader, source) : [selfOf(source)]
  const matches = reader.more ? readItemTest(reader) : () => true
  const limit = reader.more ? reader.integer(0) : Infinity
  reader.end()
  const found = players.reduce((sum, player) => sum + clearFrom(player, matches, limit), 0)
  if (found === 0) {
    throw players.length === 1
      ? failure('clear.failed.single', players[0].name)
      : failure('clear.failed.multiple', players.length)
  }
  const key = `commands.clear.${limit === 0 ? 'test' : 'success'}`
  return aboutTargets(key, players, (who) => [found, who])
}

/** @param {Reader} reader */
function readReplacement(reader) {
  const slot = SLOTS.get(reader.peekWord())
  if (slot === undefined) throw reader.error('slot.unknown', reader.peekWord())
  reader.word()
  reader.choice('with')
  const item = readItem(reader)
  const count = reader.more ? reader.integer(1, 99) : 1
  reader.end()
  if (count > stackLimit(item))
    throw failure('arguments.item.overstacked', `minecraft:${item.name}`, stackLimit(item))
  return { slot, stack: item.name === 'air' ? null : { ...item, count }, shown: label(item) }
}

/** @type {Command} */
function item(reader, source) {
  reader.choice('replace')
  if (reader.choice('block', 'entity') === 'entity') {
    const players = readPlayers(reader, source)
    const { slot, stack, shown } = readReplacement(reader)
    for (const player of players)
      player.inventory[slot === MAIN_HAND ? player.selected : slot] = stack
    return aboutTargets('commands.item.entity.set.success', players, (who) => [who, shown])
  }
  const cell = readLoadedCell(reader, source)
  const { slot, stack, shown } = readReplacement(reader)
  const container = containerAt(source.game, cell)
  if (!container) throw failure('commands.item.target.not_a_container', ...cell.toArray())
  if (slot >= container.items.length) throw failure('commands.item.target.no_such_slot', slot)
  container.items[slot] = stack
  return translate('commands.item.block.set.success', ...cell.toArray(), shown)
}

module.exports = { give, clear, item }
