const { data } = require('./registry')

/** @param {Stack} stack */
const stackLimit = (stack) => data.itemsByName[stack.name].stackSize

/** @param {Stack | null} stack @param {number} count @returns {Stack | null} */
const less = (stack, count) =>
  stack && stack.count > count ? { ...stack, count: stack.count - count } : null

/** Whether two stacks could be merged. @param {Stack | null} a @param {Stack | null} b */
const sameKind = (a, b) => !!a && !!b && a.name === b.name && (a.damage ?? 0) === (b.damage ?? 0)

/** @param {Stack | null} a @param {Stack | null} b */
const sameStack = (a, b) => a === b || (sameKind(a, b) && a?.count === b?.count)

/** @param {Stack | null} stack */
function toWire(stack) {
  if (!stack) return { itemCount: 0 }
  const components = stack.damage ? [{ type: 'damage', data: stack.damage }] : []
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
  const damage = slot.components?.find((/** @type {any} */ part) => part.type === 'damage')?.data
  return { name: data.items[slot.itemId]?.name ?? 'unknown', count: slot.itemCount, damage }
}

module.exports = { stackLimit, less, sameKind, sameStack, toWire, fromWire }
