const { ENCHANTMENTS, enchantmentsFrom } = require('./enchantments')
const { data } = require('./registry')

/** @param {Stack} stack */
const stackLimit = (stack) => data.itemsByName[stack.name].stackSize

/** @param {Stack | null} stack @param {number} count @returns {Stack | null} */
const less = (stack, count) =>
  stack && stack.count > count ? { ...stack, count: stack.count - count } : null

/** Whether two stacks could be merged. @param {Stack | null} a @param {Stack | null} b */
const sameKind = (a, b) =>
  !!a &&
  !!b &&
  a.name === b.name &&
  (a.damage ?? 0) === (b.damage ?? 0) &&
  a.customName === b.customName &&
  a.contents === b.contents &&
  JSON.stringify(a.enchantments) === JSON.stringify(b.enchantments)

/** @param {Stack | null} a @param {Stack | null} b */
const sameStack = (a, b) => a === b || (sameKind(a, b) && a?.count === b?.count)

/** @param {Stack | null} stack @returns {object} */
function toWire(stack) {
  if (!stack) return { itemCount: 0 }
  /** @type {{type: string, data: unknown}[]} */
  const components = stack.damage ? [{ type: 'damage', data: stack.damage }] : []
  if (stack.enchantments) {
    const enchantments = Object.entries(stack.enchantments).map(([name, level]) => ({
      id: ENCHANTMENTS.indexOf(name),
      level,
    }))
    components.push({ type: 'enchantments', data: { enchantments, showTooltip: true } })
  }
  if (stack.customName)
    components.push({ type: 'custom_name', data: { type: 'string', value: stack.customName } })
  if (stack.contents)
    components.push({ type: 'container', data: { contents: stack.contents.map(toWire) } })
  return {
    itemCount: stack.count,
    itemId: data.itemsByName[stack.name].id,
    addedComponentCount: components.length,
    removedComponentCount: 0,
    components,
    removeComponents: [],
  }
}

/** What a client says it has. Only ever compared, never believed. @param {any} slot @returns {Stack | null} */
function fromWire(slot) {
  if (!slot?.itemCount) return null
  /** @param {string} type */
  const part = (type) => slot.components?.find((/** @type {any} */ one) => one.type === type)?.data
  /** @type {{id: number, level: number}[]} */
  const levels = part('enchantments')?.enchantments ?? []
  return {
    name: data.items[slot.itemId]?.name ?? 'unknown',
    count: slot.itemCount,
    damage: part('damage'),
    customName: part('custom_name')?.value,
    enchantments: enchantmentsFrom(levels.map(({ id, level }) => [ENCHANTMENTS[id] ?? '', level])),
  }
}

module.exports = { stackLimit, less, sameKind, sameStack, toWire, fromWire }
