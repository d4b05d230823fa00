// The seven kinds of window click.

const { less, sameKind, stackLimit } = require('../data/stacks')
const { throwFrom } = require('../entities/dropped-item')
const { OFF_HAND, stow } = require('../entities/inventory')

/** @typedef {(menu: Menu, index: number, button: number) => void} Click */

const OUTSIDE = -999
const DRAG_MODE = 5

/** @type {Click} */
function pickUp(menu, index, button) {
  const { cursor } = menu
  if (button !== 0 && button !== 1) return
  const offered = button === 0 ? (cursor?.count ?? 0) : 1
  if (index === OUTSIDE && cursor) {
    throwFrom(menu.player, { ...cursor, count: offered })
    menu.cursor = less(cursor, offered)
  }
  if (index < 0) return
  const present = menu.get(index)
  const { accepts, limit = 64 } = menu.slots[index]
  if (!cursor) {
    if (present) menu.cursor = menu.take(index, Math.ceil(present.count / (button + 1)))
  } else if (accepts?.(cursor) === false) {
    // A slot that only gives adds to the cursor, if all of it fits.
    const fits =
      present && sameKind(present, cursor) && present.count + cursor.count <= stackLimit(cursor)
    if (fits) menu.cursor = { ...cursor, count: cursor.count + (menu.take(index, 64)?.count ?? 0) }
  } else if (!present || sameKind(present, cursor)) {
    menu.cursor = menu.insert(index, cursor, offered)
  } else if (cursor.count <= limit) {
    menu.set(index, cursor)
    menu.cursor = present
  }
}

/** @type {Click} */
function shiftClick(menu, index, button) {
  const first = index >= 0 && (button === 0 || button === 1) && menu.get(index)
  if (!first) return
  // Repeating is what makes one click on a result craft as many as the grid allows.
  for (let stack = menu.get(index); stack && sameKind(stack, first); stack = menu.get(index)) {
    const targets = menu.shiftTargets(index, stack)
    /** @type {Stack | null} */
    let left = stack
    const started = targets.filter((i) => menu.get(i))
    const empty = targets.filter((i) => !menu.get(i))
    for (const target of [...started, ...empty]) left &&= menu.insert(target, left)
    const moved = stack.count - (left?.count ?? 0)
    if (moved === 0) return
    menu.take(index, moved)
    if (left && menu.slots[index].onCraft) throwFrom(menu.player, left)
  }
}

/** @type {Click} */
function swapWithHotbar(menu, index, button) {
  if (index < 0 || !((button >= 0 && button < 9) || button === OFF_HAND)) return
  const { player } = menu
  const incoming = player.inventory[button]
  const { accepts, items, index: own } = menu.slots[index]
  if ((incoming && accepts?.(incoming) === false) || (items === player.inventory && own === button))
    return
  const outgoing = menu.take(index, 64)
  const left = incoming && menu.insert(index, incoming)
  player.inventory[button] = left ?? outgoing
  const spilled = left && outgoing && stow(player, outgoing)
  if (spilled) throwFrom(player, spilled)
}

/** @type {Click} */
function clone(menu, index) {
  const stack = index >= 0 && !menu.cursor && menu.player.gameMode === 'creative' && menu.get(index)
  if (stack) menu.cursor = { ...stack, count: stackLimit(stack) }
}

/** @type {Click} */
function throwOut(menu, index, button) {
  const stack = index >= 0 && !menu.cursor && menu.take(index, button === 0 ? 1 : 64)
  if (stack) throwFrom(menu.player, stack)
}

/** The button holds the stage (start, slot, end) and the kind (evenly, one each). @type {Click} */
function drag(menu, index, button) {
  const [stage, kind] = [button & 3, button >> 2]
  const { cursor, drag: begun } = menu
  menu.drag = null
  if (!cursor) return
  if (stage === 0 && !begun && (kind === 0 || kind === 1)) menu.drag = { kind, slots: new Set() }
  if (stage === 1 && begun) {
    menu.drag = begun
    const present = index >= 0 && menu.get(index)
    const takes = index >= 0 && menu.slots[index].accepts?.(cursor) !== false
    if (takes && (!present || sameKind(present, cursor)) && cursor.count > begun.slots.size) {
      begun.slots.add(index)
    }
  }
  if (stage === 2 && begun) {
    const share = begun.kind === 0 ? Math.floor(cursor.count / begun.slots.size) : 1
    for (const slot of begun.slots) menu.cursor &&= menu.insert(slot, menu.cursor, share)
  }
}

/** A double click gathers one kind onto the cursor, from part stacks first. @type {Click} */
function gather(menu, index, button) {
  const { cursor } = menu
  if (index < 0 || !cursor || menu.get(index)) return
  const limit = stackLimit(cursor)
  const sources = [...menu.slots.keys()].filter(
    (i) => sameKind(menu.get(i), cursor) && !menu.slots[i].onCraft,
  )
  if (button !== 0) sources.reverse()
  /** @param {number} i */
  const full = (i) => Number(menu.get(i)?.count === limit)
  let { count } = cursor
  for (const source of sources.sort((a, b) => full(a) - full(b))) {
    count += menu.take(source, limit - count)?.count ?? 0
  }
  menu.cursor = { ...cursor, count }
}

const MODES = [pickUp, shiftClick, swapWithHotbar, clone, throwOut, drag, gather]

/** @param {Menu} menu @param {number} mode @param {number} index @param {number} button */
function click(menu, mode, index, button) {
  // Any other click in the middle of a drag only ends the drag.
  if (menu.drag && mode !== DRAG_MODE) menu.drag = null
  else MODES[mode]?.(menu, index, button)
  menu.afterChange()
}

module.exports = { click }
