const { wornIn } = require('../data/armour')
const { craftedFrom, leftoverOf } = require('../data/recipes')
const { less } = require('../data/stacks')
const { OFF_HAND } = require('../entities/inventory')
const { Menu, otherRow, playerSlots, range, slotsOf } = require('./menu')
const { giveBack } = require('./opening')

/**
 * A window that starts with a result slot and a grid.
 * @param {Player} player @param {number} cells @param {Slot[]} rest @param {Menu['shiftTargets']} shiftTargets
 */
function gridMenu(player, cells, rest, shiftTargets) {
  /** @type {Items} */
  const grid = new Array(cells).fill(null)
  let matched = [...grid]
  const result = { items: [null], index: 0, accepts: () => false, onCraft: useIngredients }
  const menu = new Menu(player, [result, ...slotsOf(grid), ...rest], shiftTargets)

  function useIngredients() {
    grid.forEach((stack, cell) => {
      const leftover = stack && leftoverOf(stack)
      grid[cell] = less(stack, 1)
      if (grid[cell]) giveBack(player, leftover)
      else grid[cell] = leftover
    })
    menu.afterChange()
  }

  // The game sends the result slot after every change to the grid, even when it is the same.
  menu.afterChange = () => {
    if (grid.every((stack, cell) => stack === matched[cell])) return
    matched = [...grid]
    menu.set(0, craftedFrom(grid))
    menu.sendSlot(0)
  }
  menu.onClose = () => {
    for (const stack of grid) giveBack(player, stack)
    matched = [...grid.fill(null)]
    menu.set(0, null)
  }
  return menu
}

/** Window 0: result, grid 1-4, armour 5-8, inventory 9-44, off hand 45. @param {Player} player @returns {Menu} */
function inventoryMenu(player) {
  const items = player.inventory
  const armour = [39, 38, 37, 36].map((index) => ({
    items,
    index,
    limit: 1,
    accepts: (/** @type {Stack} */ stack) => wornIn(stack) === index,
  }))
  const rest = [...armour, ...playerSlots(player), { items, index: OFF_HAND }]
  return gridMenu(player, 4, rest, (index, stack) => {
    if (index === 0) return range(9, 45).reverse()
    if (index < 9) return range(9, 45)
    const worn = wornIn(stack)
    if (worn >= 0 && !items[worn]) return [44 - worn]
    if (stack.name === 'shield' && !items[OFF_HAND]) return [45]
    return index === 45 ? range(9, 45) : otherRow(index, 9)
  })
}

/** Result, grid 1-9, inventory 10-45. @param {Player} player @returns {Menu} */
function tableMenu(player) {
  /** @type {Menu} */
  const menu = gridMenu(player, 9, playerSlots(player), (index, stack) => {
    if (index === 0) return range(10, 46).reverse()
    if (index < 10) return range(10, 46)
    const grid = range(1, 10)
    return grid.some((cell) => menu.room(cell, stack) > 0) ? grid : otherRow(index, 10)
  })
  return menu
}

module.exports = { inventoryMenu, tableMenu }
