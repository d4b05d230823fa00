// Windows, as the server says they are. A server is silent about a click that the client predicted
// rightly, and about one that it ignored. So nothing is predicted here: each click carries a stale
// state id, which the server answers with the whole window.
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
const NEVER_ABORTED = new AbortController().signal

class Windows {
  /** The open window's progress bars. @type {Record<number, number>} */
  #properties = {}
  /** @type {any} */
  #emptyCursor
  /** Answers that an aborted call left behind must not be taken for those of the next. */
  #inFlight = Promise.resolve(true)

  /** @param {import('./session').Session} session */
  constructor(session) {
    this.session = session
  }

  listen() {
    const { bot } = this.session
    this.#emptyCursor = loadItem(bot.registry).toNotch(null)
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
    signal.throwIfAborted()
  }

  /**
   * Clicks take a moment, and are not cut short, so that the worker always knows the cursor.
   * @param {number} id the window that the clicks are meant for
   * @param {Click[]} clicks none, to read it
   */
  async click(id, clicks) {
    const isOpen = () => this.#current.id === id
    const answered = isOpen() && (await this.#send(clicks.length ? clicks : [IDLE_CLICK]))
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
    if (!bot.supportFeature('stateIdUsed')) return this.#exchangeByTransactions(clicks)
    const window = this.#current
    for (const [slot, mouseButton, mode] of clicks) {
      bot._client.write('window_click', {
        ...{ windowId: window.id, stateId: -1, slot, mouseButton, mode },
        ...{ changedSlots: [], cursorItem: this.#emptyCursor },
      })
    }
    let due = clicks.length
    const sentAt = performance.now()
    const limits = { ms: ANSWER_MS, signal: NEVER_ABORTED }
    let isAlive = false
    // `packet` is emitted before mineflayer's own listener runs, and awaited after it.
    const answered = await watch(bot._client, 'packet', limits, (fields, { name }) => {
      if (this.#current !== window || !bot.isAlive || !this.session.joined) return false
      isAlive = performance.now() - sentAt > ANSWER_MS / 2
      const isAnswer = name === 'window_items' && fields.windowId === window.id
      return isAnswer && --due === 0 ? true : undefined
    })
    // Nothing can be confirmed without a server, and its late answers would pass for new ones.
    if (answered === undefined && !isAlive) this.session.end('The server has stopped answering.')
    return answered ?? false
  }

  /**
   * Before 1.17.1 the server accepts or rejects each click, and sends the window after a rejection.
   * @param {Click[]} clicks
   */
  async #exchangeByTransactions(clicks) {
    const { bot } = this.session
    const window = this.#current
    for (const click of clicks) {
      if (click === IDLE_CLICK && window.selectedItem) continue
      try {
        await bot.clickWindow(...(click === IDLE_CLICK ? [-999, 0, 0] : click))
      } catch {
        const limits = { ms: OPENING_MS, signal: NEVER_ABORTED }
        return (await watch(bot, `setWindowItems:${window.id}`, limits, () => true)) ?? false
      }
    }
    return true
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
