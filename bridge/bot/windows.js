// Windows, as the server says they are. A server is silent about a click that the client predicted
// rightly, and about one that it ignored. So nothing is predicted here: each click shows a client
// that is out of date, which the server answers with what the window holds.
const loadItem = /** @type {any} */ (require('prismarine-item'))
const { Stop } = require('./calls')
const { landing, useBlock } = require('./hand')
const { REACH, aimAt, eyeOf } = require('./sight')
const { usesLeft } = require('./state')
const { watch } = require('./waiting')

/** @typedef {[slot: number, button: number, mode: number]} Click */

/** The end of a drag that never began. It changes nothing. @type {Click} */
const IDLE_CLICK = [-999, 2, 5]
const OPENING_MS = 1500
const ANSWER_MS = 15_000
/** More than any stack holds. */
const IMPOSSIBLE_COUNT = 127
const CURSOR = -1

class Windows {
  /** The open window's progress bars. @type {Record<number, number>} */
  #properties = {}
  /** @type {any} */
  #Item
  #lastAction = 0
  /** Answers that an aborted call left behind must not be taken for those of the next. */
  #inFlight = Promise.resolve(true)

  /** @param {import('./session').Session} session */
  constructor(session) {
    this.session = session
  }

  listen() {
    const { bot } = this.session
    this.#Item = loadItem(bot.registry)
    bot._client.on('set_slot', (/** @type {any} */ packet) => {
      if (isCursor(packet)) this.#current.selectedItem = this.#Item.fromNotch(packet.item)
    })
    bot._client.on('open_window', () => {
      this.#properties = {}
    })
    bot._client.on('craft_progress_bar', (/** @type {any} */ { property, value }) => {
      this.#properties[property] = value
    })
  }

  get #current() {
    return this.session.bot.currentWindow ?? this.session.bot.inventory
  }

  /**
   * @param {import('./session').Triple} cell
   * @param {AbortSignal} signal
   * @returns {Promise<object | null>} null when it did not open
   */
  async open(cell, signal) {
    const { bot, land } = this.session
    await this.close()
    await landing(bot, signal)
    const aim = aimAt(land.terrain(), eyeOf(bot), cell, REACH)
    if (!aim) return null
    useBlock(bot, cell, aim)
    const opened = await watch(bot, 'windowOpen', { ms: OPENING_MS, signal }, () => true)
    // A slow server may still open it. Once it has answered a later packet, it will not.
    if (!opened) await this.synchronise(signal)
    return bot.currentWindow ? this.click(bot.currentWindow.id, []) : null
  }

  async close() {
    const { bot } = this.session
    if (bot.currentWindow) await bot.closeWindow(bot.currentWindow)
  }

  /**
   * Once this resolves, all that the server sent before it read our last packet has arrived.
   * @param {AbortSignal} signal
   */
  async synchronise(signal) {
    await this.#send([IDLE_CLICK])
    this.session.over.throwIfAborted()
    signal.throwIfAborted()
  }

  /**
   * Clicks take a moment, and are not cut short, so that the worker always knows the cursor.
   * @param {number} id the window that the clicks are meant for
   * @param {Click[]} clicks none, to read it
   */
  async click(id, clicks) {
    const isOpen = () => this.#current.id === id
    const { over, vitals } = this.session
    const earlierDeath = vitals.death
    const answered = isOpen() && (await this.#send(clicks.length ? clicks : [IDLE_CLICK]))
    over.throwIfAborted()
    if (vitals.death !== earlierDeath) throw vitals.death
    if (!isOpen()) throw new Stop('WINDOW_CLOSED', 'The server closed the window.')
    if (!answered) throw new Stop('NOT_CONFIRMED', 'The server did not answer a click.')
    return this.view()
  }

  /** @param {Click[]} clicks */
  #send(clicks) {
    this.#inFlight = this.#inFlight.then(() => this.#exchange(clicks))
    return this.#inFlight
  }

  /** @param {Click[]} clicks */
  async #exchange(clicks) {
    const { bot } = this.session
    if (!bot.supportFeature('stateIdUsed')) return this.#exchangeByClaims(clicks)
    const { id } = this.#current
    // From 1.21.5 the cursor is sent as a hash, which an empty one does not have.
    const cursorItem = bot.registry.version['>=']('1.21.5') ? null : this.#Item.toNotch(null)
    for (const click of clicks) this.#write(click, { stateId: -1, cursorItem })
    let due = clicks.length
    return this.#answer(
      (name, { windowId }) => name === 'window_items' && windowId === id && !--due,
    )
  }

  /**
   * Before 1.17.1 there is no state id. A click that claims an impossible item is carried out all
   * the same, and the server's correction ends with the cursor. Up to 1.16.5 the server also rejects
   * the click, and ignores others until mineflayer has acknowledged that.
   * @param {Click[]} clicks
   */
  async #exchangeByClaims(clicks) {
    const { bot } = this.session
    const item = this.#Item.toNotch(
      new this.#Item(bot.registry.itemsByName.stone.id, IMPOSSIBLE_COUNT),
    )
    for (const click of clicks) {
      // Counted down, since mineflayer counts its own clicks up.
      this.#lastAction = (this.#lastAction - 1) % 0x8000
      this.#write(click, { action: this.#lastAction, item, cursorItem: item })
      let isDue = !bot.supportFeature('transactionPacketExists')
      const answered = await this.#answer((name, fields) => {
        isDue ||= name === 'transaction' && fields.action === this.#lastAction
        return isDue && name === 'set_slot' && isCursor(fields)
      })
      if (!answered) return false
    }
    return true
  }

  /**
   * Each version's serialiser takes the fields that it knows.
   * @param {Click} click
   * @param {object} fields
   */
  #write([slot, mouseButton, mode], fields) {
    const click = { windowId: this.#current.id, slot, mouseButton, mode, changedSlots: [] }
    this.session.bot._client.write('window_click', { ...click, ...fields })
  }

  /** @param {(name: string, fields: any) => boolean} isLast whether a packet ends the answer */
  async #answer(isLast) {
    const { bot } = this.session
    const window = this.#current
    const sentAt = performance.now()
    const limits = { ms: ANSWER_MS, signal: this.session.over }
    let isAlive = false
    // `packet` is emitted before mineflayer's own listener runs, and awaited after it.
    const answered = await watch(bot._client, 'packet', limits, (fields, { name }) => {
      if (this.#current !== window || !bot.isAlive || !this.session.joined) return false
      isAlive = performance.now() - sentAt > ANSWER_MS / 2
      return isLast(name, fields) || undefined
    }).catch((error) => {
      if (error instanceof Stop) return false
      throw error
    })
    // Nothing can be confirmed without a server, and its late answers would pass for new ones.
    if (answered === undefined && !isAlive) this.session.end('The server has stopped answering.')
    return answered ?? false
  }

  view() {
    const window = this.#current
    return {
      id: window.id,
      slots: window.slots.map(stackOf),
      cursor: stackOf(window.selectedItem),
      own_start: window.inventoryStart,
      held: this.session.bot.quickBarSlot ?? 0,
      properties: this.#properties,
    }
  }
}

/**
 * mineflayer passes over this packet. Some versions read its window id as an unsigned byte.
 * @param {{windowId: number, slot: number}} packet
 */
function isCursor({ windowId, slot }) {
  return slot === CURSOR && (windowId === CURSOR || windowId === 255)
}

/** @param {any} item */
function stackOf(item) {
  if (!item) return null
  const extras = item.components?.length ? item.components : item.nbt
  return {
    name: item.name,
    count: item.count,
    limit: item.stackSize,
    uses: usesLeft(item),
    // Stacks merge only when this is equal too.
    variant: extras
      ? JSON.stringify(extras, (_, value) => (typeof value === 'bigint' ? `${value}` : value))
      : '',
  }
}

exports.Windows = Windows
