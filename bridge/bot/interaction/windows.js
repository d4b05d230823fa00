// Windows, as the server says they are. A server is silent about a click that the client predicted
// rightly, and about one that it ignored. So nothing is predicted here: each click shows a client
// that is out of date, which the server answers with what the window holds.
const loadItem = /** @type {any} */ (require('prismarine-item'))
const { Barrier, CURSOR, isCursor } = require('../connection/barrier')
const { CallError } = require('../rpc/calls')
const { enchantmentsOf } = require('./dig-time')
const { waitForLanding, useBlock } = require('./hand')
const { OutgoingPackets } = require('../connection/outgoing-packets')
const { plainText } = require('../connection/text')
const { REACH, aimAt, eyeOf } = require('../sensing/sight')
const { usesLeft } = require('../sensing/state')
const { TICK_MS, pause, watch } = require('../waiting')
const { clock } = require('../time/clock')

/** @typedef {Wire.ClickRequest['clicks'][number]} SlotClick slot, button and mode */

/** The end of a drag that never began. It changes nothing. @type {SlotClick} */
const IDLE_CLICK = [-999, 2, 5]
/** A plugin may open a window some ticks after the click. */
const LATE_OPENING_MS = 500
/** A server ignores clicks in a window that it is about to close. */
const TRIES = 3
const [TABLE_SLOTS, OWN_SLOTS] = [10, 36]
const OFF_HAND = 45
const MOST_WINDOW_IDS = 100
/** For this long, a confirmation is news enough to begin a job with. */
const RECENT_MS = 1000
/** More than any stack holds. */
const IMPOSSIBLE_COUNT = 127
/** Other windows hand their items back when they are closed. */
const KEEPS_ITEMS = /generic|furnace|smoker|shulker|hopper/

class Windows {
  /** The open window's progress bars. @type {Record<number, number>} */
  #properties = {}
  /** @type {any} */
  #Item
  #lastAction = 0
  #lastWindowId = 0
  /** @type {CallError | undefined} */
  #deathBeforeOpening
  /** The last block that opened as a plain crafting table. */
  #table = ''
  #barrier
  #outgoing = new OutgoingPackets()
  /** Bursts leave one after the other. @type {Promise<unknown>} */
  #sending = Promise.resolve()
  /** The latest burst, and whether the window came back after it. */
  #latest = { sentAt: -Infinity, answered: Promise.resolve(false) }
  /** How many of an item there will be, once the slots have followed a pickup. @type {Map<string, number>} */
  #due = new Map()
  /** @type {Record<string, number>} */
  #pickedUp = {}

  /** @param {Session} session */
  constructor(session) {
    this.session = session
    this.#barrier = new Barrier(session)
  }

  listen() {
    const { bot } = this.session
    this.#Item = loadItem(bot.registry)
    this.#barrier.listen()
    this.#outgoing.listen(bot._client)
    // mineflayer passes over this packet.
    bot._client.on('set_slot', (packet) => {
      if (isCursor(packet)) this.#current.selectedItem = this.#Item.fromNotch(packet.item)
    })
    bot._client.on('window_items', () => this.#due.clear())
    bot._client.on('open_window', ({ windowId }) => {
      this.#lastWindowId = windowId
      this.#deathBeforeOpening = this.session.vitals.death
      this.#properties = {}
    })
    bot._client.on('craft_progress_bar', ({ property, value }) => {
      this.#properties[property] = value
    })
  }

  get #current() {
    return this.session.bot.currentWindow ?? this.session.bot.inventory
  }

  get roundTripMs() {
    return this.#barrier.roundTripMs
  }

  /**
   * @param {Triple} cell
   * @param {AbortSignal} signal
   * @returns {Promise<Wire.WindowView | null>} null when it did not open
   */
  async open(cell, signal) {
    const { bot, chunks } = this.session
    await this.close()
    await waitForLanding(bot, signal)
    const aim = aimAt(chunks.terrain(), eyeOf(bot), cell, REACH)
    if (!aim) return null
    useBlock(bot, cell, aim)
    const opened = this.#pass().then((seen) => seen.has(bot.currentWindow?.id))
    this.#note(opened)
    const isOpen = await opened
    signal.throwIfAborted()
    if (isOpen && /crafting/.test(this.#current.type)) this.#table = cell.join()
    if (isOpen) return this.view()
    if (!bot.currentWindow) await watch(bot, 'windowOpen', { ms: LATE_OPENING_MS, signal })
    return bot.currentWindow ? this.click(bot.currentWindow.id, []) : null
  }

  /**
   * The window that this block would open, if it is a crafting table that has just shown itself to
   * be a plain one. Such a window starts empty, so clicks for it can follow the opening at once.
   * Should its id be another, the server ignores them.
   * @param {Triple} cell
   */
  predict(cell) {
    const { bot } = this.session
    if (cell.join() !== this.#table || bot.currentWindow || !bot.supportFeature('stateIdUsed'))
      return null
    const now = this.view()
    const own = now.slots.slice(now.own_start, now.own_start + OWN_SLOTS)
    const id = (this.#lastWindowId % MOST_WINDOW_IDS) + 1
    return { ...now, id, slots: [...Array(TABLE_SLOTS).fill(null), ...own], own_start: TABLE_SLOTS }
  }

  async close() {
    const { bot } = this.session
    const window = bot.currentWindow
    if (!window) return
    const handsBack = !KEEPS_ITEMS.test(window.type) && window.containerItems().length > 0
    if (handsBack || window.selectedItem) this.#outgoing.hasActed = true
    await bot.closeWindow(window)
  }

  /**
   * Once this resolves, all that the server sent before it read our last packet has arrived, and
   * so has the inventory. It takes a round trip.
   * @param {AbortSignal} signal
   */
  async synchronise(signal) {
    for (let tries = 1; ; tries++) {
      const answered = await this.#send([IDLE_CLICK])
      signal.throwIfAborted()
      // Paper ignores the clicks of the dead.
      if (answered || !this.session.bot.isAlive) return
      if (tries === TRIES)
        throw new CallError('NOT_CONFIRMED', 'The server did not send the inventory.')
      await pause(2 * TICK_MS, signal)
    }
  }

  /**
   * As `synchronise`, for what the bot itself has done. If it has done nothing since the last
   * burst, that burst's answer serves.
   * @param {AbortSignal} signal
   * @param {{moves?: boolean}} [options] without `moves`, only the inventory must be right
   */
  async confirm(signal, { moves = true } = {}) {
    const isCovered = this.#outgoing.isIdle(moves) && (await this.#latest.answered)
    const isComplete = [...this.#due].every(([name, count]) => this.#carried(name) >= count)
    if (!isCovered || !isComplete) await this.synchronise(signal)
    signal.throwIfAborted()
  }

  /** Asks now, without waiting, so that a later `confirm` finds the answer there. */
  confirmSoon() {
    if (!this.#outgoing.isIdle(true)) this.#send([IDLE_CLICK])
  }

  /**
   * As `synchronise`, for all that was done to the world more than `ms` ago.
   * @param {number} ms
   * @param {AbortSignal} signal
   */
  catchUp(ms, signal) {
    const age = clock.now() - this.#latest.sentAt
    // `ms` is wall time, and a driven clock may have stood still for any length of it.
    const isKnown =
      !clock.isDriven && age < Math.min(ms * clock.speed, this.roundTripMs + RECENT_MS)
    return isKnown ? this.confirm(signal) : this.synchronise(signal)
  }

  /**
   * A server tells of a pickup first, and of the slots that it changed afterwards.
   * @param {string} name
   * @param {number} count
   */
  expectGain(name, count) {
    this.#pickedUp[name] = (this.#pickedUp[name] ?? 0) + count
    this.#due.set(name, Math.max(this.#due.get(name) ?? 0, this.#carried(name)) + count)
  }

  /**
   * All the clicks leave at once. They are not cut short, so that the worker always knows the cursor.
   * @param {number} id the window that the clicks are meant for
   * @param {SlotClick[]} clicks none, to read it
   * @param {Triple | null} [opens] the block to open first, for a window that is predicted
   */
  async click(id, clicks, opens) {
    const isOpen = () => this.#current.id === id
    const { bot, chunks, over, vitals } = this.session
    const earlierDeath = id && !opens ? this.#deathBeforeOpening : vitals.death
    const aim = opens && aimAt(chunks.terrain(), eyeOf(bot), opens, REACH)
    if (opens && aim) useBlock(bot, opens, aim)
    const burst = clicks.length ? clicks : [IDLE_CLICK]
    const answered = (aim || isOpen()) && (await this.#send(burst, id))
    // The news of a closed window, and of a death that closed it, may each come a tick later.
    if (!answered || !isOpen()) await pause(2 * TICK_MS, over).then(() => this.#pass())
    over.throwIfAborted()
    if (vitals.death !== earlierDeath) throw vitals.death
    if (!isOpen()) throw new CallError('WINDOW_CLOSED', 'The server closed the window.')
    if (!answered) throw new CallError('NOT_CONFIRMED', 'The server did not answer a click.')
    return this.view()
  }

  /**
   * @param {number} ms
   * @param {AbortSignal} signal
   */
  async awaitSlots(ms, signal) {
    // Each slot that a tick has changed comes in a packet of its own.
    if (await watch(this.#current, 'updateSlot', { ms, signal, exact: true }))
      await pause(TICK_MS, signal)
    return this.view()
  }

  /** @param {string} name */
  #carried(name) {
    const { inventory, registry } = this.session.bot
    const aside = inventory.slots[OFF_HAND]
    return (
      this.#current.count(registry.itemsByName[name].id) + (aside?.name === name ? aside.count : 0)
    )
  }

  /** @param {Promise<boolean>} answered */
  #note(answered) {
    this.#outgoing.reset()
    this.#latest = { sentAt: clock.now(), answered: answered.catch(() => false) }
  }

  /**
   * @param {SlotClick[]} clicks
   * @param {number} [id]
   * @returns {Promise<boolean>} whether the window came back
   */
  #send(clicks, id = this.#current.id) {
    const hasStateIds = this.session.bot.supportFeature('stateIdUsed')
    const sent = this.#sending.then(() =>
      hasStateIds ? this.#sendStale(id, clicks) : this.#sendClaims(id, clicks),
    )
    this.#sending = sent.catch(() => {})
    const answered = sent.then((burst) => burst.answered)
    this.#note(answered)
    return answered
  }

  /**
   * @param {number} id
   * @param {SlotClick[]} clicks
   */
  async #sendStale(id, clicks) {
    const { registry } = this.session.bot
    // From 1.21.5 the cursor is sent as a hash, which an empty one does not have.
    const cursorItem = registry.version['>=']('1.21.5') ? null : this.#Item.toNotch(null)
    await this.#outgoing.throttle()
    for (const click of clicks) await this.#write(id, click, { stateId: -1, cursorItem })
    return { answered: this.#pass().then((seen) => seen.has(id)) }
  }

  /**
   * Before 1.17.1 there is no state id. A click that claims an impossible item is carried out all
   * the same, and the server's correction ends with the cursor. Up to 1.16.5 the server also rejects
   * the click, and ignores others until mineflayer has acknowledged that. So each one waits.
   * @param {number} id
   * @param {SlotClick[]} clicks
   */
  async #sendClaims(id, clicks) {
    const { stone } = this.session.bot.registry.itemsByName
    const item = this.#Item.toNotch(new this.#Item(stone.id, IMPOSSIBLE_COUNT))
    for (const click of clicks) {
      // Counted down, since mineflayer counts its own clicks up.
      this.#lastAction = (this.#lastAction - 1) % 0x8000
      await this.#outgoing.throttle()
      if (this.session.bot.supportFeature('transactionPacketExists'))
        await this.#outgoing.throttle()
      await this.#write(id, click, { action: this.#lastAction, item, cursorItem: item })
      if (!(await this.#pass()).has(CURSOR)) return { answered: Promise.resolve(false) }
    }
    return { answered: Promise.resolve(true) }
  }

  #pass() {
    return this.#outgoing.quietly(() => this.#barrier.pass())
  }

  /**
   * Each version's serialiser takes the fields that it knows.
   * @param {number} windowId
   * @param {SlotClick} click
   * @param {object} fields
   */
  async #write(windowId, [slot, mouseButton, mode], fields) {
    await this.#outgoing.throttle()
    const click = { windowId, slot, mouseButton, mode, changedSlots: [], ...fields }
    this.#outgoing.quietly(() => this.session.bot._client.write('window_click', click))
  }

  /** @returns {Wire.WindowView} */
  view() {
    const { bot } = this.session
    const window = this.#current
    return {
      id: window.id,
      slots: window.slots.map((/** @type {any} */ item) => stackOf(bot, item)),
      cursor: stackOf(bot, window.selectedItem),
      own_start: window.inventoryStart,
      held: bot.quickBarSlot ?? 0,
      properties: this.#properties,
      picked_up: this.#pickedUp,
    }
  }
}

/** @param {Bot} bot @param {any} item @returns {Wire.Stack | null} */
function stackOf(bot, item) {
  if (!item) return null
  const extras = item.components?.length ? item.components : item.nbt
  const enchantments = extras ? enchantmentsOf(bot, item) : []
  return {
    name: item.name,
    count: item.count,
    limit: item.stackSize,
    uses: usesLeft(item),
    enchantments: Object.fromEntries(enchantments.map(({ name, lvl }) => [name, lvl])),
    custom_name: extras && item.customName ? plainText(bot, item.customName).slice(0, 100) : '',
    variant: extras
      ? JSON.stringify(extras, (_, value) => (typeof value === 'bigint' ? `${value}` : value))
      : '',
  }
}

exports.Windows = Windows
