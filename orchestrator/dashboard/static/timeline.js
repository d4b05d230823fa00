// One bot's memory, newest first. The server searches; the page holds only a window on it.
import { callApi, messageOf } from './api.js'
import { h, keepingFocus, patch } from './dom.js'
import { entryRow, searchedText } from './entries.js'
import { byAge, live } from './live.js'
import { button, panel } from './widgets.js'

const PAGE = 100
const MAX_ROWS = 500
const TYPING_MS = 200
const KINDS = {
  thought: 'Thoughts',
  decision: 'Decisions',
  result: 'Results',
  event: 'Events',
  conversation: 'Chat',
  experience: 'Lessons',
}

export class Timeline {
  #search = h('input', {
    type: 'search',
    placeholder: 'Search the memory',
    'aria-label': 'Search the memory',
    'aria-keyshortcuts': '/',
    maxlength: 200,
  })
  #boxes = Object.keys(KINDS).map((value) => h('input', { type: 'checkbox', value }))
  #list = h('ol', 'entries')
  #note = h('p', { class: 'empty', role: 'status' })
  #older = button('Show older entries', { class: 'more', hidden: true })
  #newer = button('Back to the newest', { class: 'more', hidden: true })
  #scroller = h('div', { class: 'scroller', tabindex: 0 })
  /** @type {string | null} */
  #before = null
  /** Counts the loads, so that a late answer to an earlier one is dropped. */
  #load = 0
  /** What arrives during a load. @type {Api.Entry[] | undefined} */
  #held
  #epoch = 0
  #typing = 0
  #bot

  /** @param {string} bot */
  constructor(bot) {
    this.#bot = bot
    const names = Object.values(KINDS)
    const chips = this.#boxes.map((box, index) => h('label', 'chip', box, names[index]))
    const kinds = h('div', { class: 'chips', role: 'group', 'aria-label': 'Show only' }, chips)
    this.#scroller.append(this.#newer, this.#list, this.#note, this.#older)
    this.element = panel('Memory', [kinds, this.#scroller], this.#search)
    this.#search.oninput = () => {
      clearTimeout(this.#typing)
      this.#typing = setTimeout(() => this.#fetch(), TYPING_MS)
    }
    kinds.onchange = () => this.#fetch()
    this.#newer.onclick = () => this.#fetch()
    this.#older.onclick = () => this.#fetch(this.#before)
  }

  update() {
    if (this.#epoch !== live.epoch) {
      this.#epoch = live.epoch
      this.#fetch()
    } else if (this.#held) this.#held.push(...live.arrived)
    else this.#prepend(live.arrived)
  }

  get #kinds() {
    return this.#boxes.filter((box) => box.checked).map((box) => box.value)
  }

  /** @param {string | null} [before] left out, the list starts afresh from the newest */
  async #fetch(before) {
    const load = ++this.#load
    this.#held ??= []
    const query = new URLSearchParams({ search: this.#search.value, limit: String(PAGE) })
    for (const kind of this.#kinds) query.append('kinds', kind)
    if (before) query.set('before', before)
    this.#list.ariaBusy = 'true'
    const page = await callApi(`bots/${encodeURIComponent(this.#bot)}/memory?${query}`).catch(
      messageOf,
    )
    if (load !== this.#load) return
    const held = this.#held ?? []
    this.#held = undefined
    this.#list.ariaBusy = null
    if (typeof page === 'string') return patch(this.#note, page)
    keepingFocus(() => this.#show(page, !before, held))
  }

  /**
   * @param {Api.MemoryPage} page
   * @param {boolean} isNewest
   * @param {Api.Entry[]} held
   */
  #show(page, isNewest, held) {
    if (isNewest) {
      this.#list.replaceChildren()
      this.#newer.hidden = true
      this.#scroller.scrollTop = 0
    }
    this.#list.append(...this.#rows(page.entries))
    this.#before = page.before
    while (this.#list.childElementCount > MAX_ROWS) {
      this.#list.firstChild?.remove()
      this.#newer.hidden = false
    }
    this.#prepend(held)
  }

  /** @param {Api.Entry[]} arrived */
  #prepend(arrived) {
    const [kinds, words] = [this.#kinds, this.#search.value.toLowerCase().match(/\S+/g) ?? []]
    const newest = { id: this.#list.firstElementChild?.getAttribute('data-id') ?? '0-0' }
    const fresh = arrived.filter(
      (entry) =>
        this.#newer.hidden &&
        byAge(entry, newest) > 0 &&
        (!kinds.length || kinds.includes(entry.kind)) &&
        words.every((word) => searchedText(entry).includes(word)),
    )
    // One more than fits, so that the rows below are dropped and no gap is left.
    this.#list.prepend(...this.#rows(fresh.slice(-MAX_ROWS - 1)))
    while (this.#list.childElementCount > MAX_ROWS) {
      this.#list.lastChild?.remove()
      this.#before = this.#list.lastElementChild?.getAttribute('data-id') ?? null
    }
    this.#older.hidden = !this.#before
    const isFiltered = kinds.length || words.length
    const none = isFiltered
      ? `Nothing ${this.#before ? 'recent ' : ''}matches.`
      : 'Nothing has happened yet.'
    patch(this.#note, !this.#list.childElementCount && none)
  }

  /** @param {Api.Entry[]} entries oldest first */
  #rows(entries) {
    return entries.map((entry) => entryRow(entry)).reverse()
  }
}
