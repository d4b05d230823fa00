const { ENCHANTMENTS, enchantmentsFrom } = require('../data/enchantments')
const { data } = require('../data/registry')
const { translate } = require('../data/text')
const { readResource } = require('./arguments')
const { failure } = require('./reader')
const { aboutTargets, readPlayers } = require('./selectors')

/** @param {Stack} stack @param {string} name */
function takes(stack, name) {
  const { category, exclude } = data.enchantmentsByName[name]
  const rivals = [name, ...exclude].some((other) => stack.enchantments?.[other])
  return !rivals && data.itemsByName[stack.name].enchantCategories?.includes(category)
}

/** Enchants what is held. @type {Command} */
function enchant(reader, source) {
  const players = readPlayers(reader, source)
  const name = readResource(reader, 'enchantment', (id) => ENCHANTMENTS.includes(id))
  const level = reader.more ? reader.integer(1) : 1
  reader.end()
  const { maxLevel } = data.enchantmentsByName[name]
  if (level > maxLevel) throw failure('commands.enchant.failed.level', level, maxLevel)
  for (const { held, inventory, selected, name: holder } of players) {
    if (!held) throw failure('commands.enchant.failed.itemless', holder)
    if (!takes(held, name))
      throw failure('commands.enchant.failed.incompatible', data.itemsByName[held.name].displayName)
    const levels = Object.entries({ ...held.enchantments, [name]: level })
    inventory[selected] = { ...held, enchantments: enchantmentsFrom(levels) }
  }
  const label = translate(`enchantment.minecraft.${name}`)
  return aboutTargets('commands.enchant.success', players, (who) => [label, who])
}

module.exports = { enchant }
