const { less, sameKind, sameStack, stackLimit, toWire } = require('../data/stacks')

/** @param {number} from @param {number} to not included */
const range = (from, to) => Array.from({ length: to - from }, (_, i) => from + i)

/** @param {Items} items @returns {Slot[]} */
const slotsOf = (items) => items.map((_, index) => ({ items, index }))

/** The 36 slots under every window: main inventory, then hotbar. @param {Player} player @returns {Slot[]} */
const playerSlots = ({ inventory: items }) =>
  [...range(9, 36), ...range(0, 9)].map((index) => ({ items, index }))

/** A window as the server sees it, with a record of what the client is thought to see. */
class Menu {
  id = 0
  stateId = 0
  /** @type {Stack | null} */ cursor = null
  /** @type {{kind: number, slots: Set<number>} | null} */ drag = null
  /** @type {{slots: Items, cursor: Stack | null, properties: number[]}} */
  remote = { slots: [], cursor: null, properties: [] }
  /** Numbers shown beside the slots, such as a furnace's progress. @type {() => number[]} */
  properties = () => []
  stillValid = () => true
  afterChange = () => {}
  onClose = () => {}

  /**
   * @param {Player} player @param {Slot[]} slots
   * @param {(index: number, stack: Stack) => number[]} shiftTargets where a shift click sends a stack
   */
  constructor(player, slots, shiftTargets) {
    this.player = player
    this.slots = slots
    this.shiftTargets = shiftTargets
  }

  /** @param {number} index */
  get(index) {
    const slot = this.slots[index]
    return slot.items[slot.index]
  }

  /** @param {number} index @param {Stack | null} stack */
  set(index, stack) {
    const slot = this.slots[index]
    slot.items[slot.index] = stack
  }

  /** The slot that shows one place of an inventory, or -1. @param {Items} items @param {number} index */
  indexOf(items, index) {
    return this.slots.findIndex((slot) => slot.items === items && slot.index === index)
  }

  /** How many more of a kind of item a slot will take. @param {number} index @param {Stack} stack */
  room(index, stack) {
    const { accepts, limit = 64 } = this.slots[index]
    const present = this.get(index)
    if (accepts?.(stack) === false || (present && !sameKind(present, stack))) return 0
    return Math.max(0, Math.min(limit, stackLimit(stack)) - (present?.count ?? 0))
  }

  /** @param {number} index @param {Stack} stack @returns {Stack | null} what is left over */
  insert(index, stack, most = stack.count) {
    const moved = Math.min(most, stack.count, this.room(index, stack))
    if (moved > 0) this.set(index, { ...stack, count: moved + (this.get(index)?.count ?? 0) })
    return less(stack, moved)
  }

  /** @param {number} index @param {number} most @returns {Stack | null} */
  take(index, most) {
    const stack = this.get(index)
    if (!stack) return null
    const { onCraft } = this.slots[index]
    const count = onCraft ? stack.count : Math.min(most, stack.count)
    this.set(index, less(stack, count))
    onCraft?.()
    return { ...stack, count }
  }

  /** Sends slots, which moves the state id on. @param {string} name @param {object} params */
  #sendState(name, params) {
    this.stateId = (this.stateId + 1) & 32767
    this.player.send(name, { windowId: this.id, stateId: this.stateId, ...params })
  }

  /** @param {number} index */
  sendSlot(index) {
    this.remote.slots[index] = this.get(index)
    this.#sendState('set_slot', { slot: index, item: toWire(this.get(index)) })
  }

  sendAll() {
    const slots = this.slots.map((_, index) => this.get(index))
    this.remote = { slots, cursor: this.cursor, properties: [] }
    this.#sendState('window_items', { items: slots.map(toWire), carriedItem: toWire(this.cursor) })
    this.#sendProperties()
  }

  /** Sends only what the client has wrong, so a click it predicted rightly gets no answer. */
  sendChanges() {
    for (let index = 0; index < this.slots.length; index++) {
      if (!sameStack(this.get(index), this.remote.slots[index])) this.sendSlot(index)
    }
    if (!sameStack(this.cursor, this.remote.cursor)) {
      this.remote.cursor = this.cursor
      this.player.send('set_cursor_item', { contents: toWire(this.cursor) })
    }
    this.#sendProperties()
  }

  #sendProperties() {
    this.properties().forEach((value, property) => {
      if (this.remote.properties[property] === value) return
      this.remote.properties[property] = value
      this.player.send('craft_progress_bar', { windowId: this.id, property, value })
    })
  }
}

/**
 * A shift click that has nowhere better to go swaps between the main inventory and the hotbar.
 * @param {number} index @param {number} start the window's first inventory slot
 */
const otherRow = (index, start) =>
  index < start + 27 ? range(start + 27, start + 36) : range(start, start + 27)

/**
 * A window of plain slots. A shift click moves a stack between them and the player's.
 * @param {Player} player @param {Slot[]} slots
 */
function storageMenu(player, slots) {
  const size = slots.length
  return new Menu(player, [...slots, ...playerSlots(player)], (index) =>
    index < size ? range(size, size + 36).reverse() : range(0, size),
  )
}

exports.Menu = Menu
exports.storageMenu = storageMenu
exports.range = range
exports.slotsOf = slotsOf
exports.playerSlots = playerSlots
exports.otherRow = otherRow
