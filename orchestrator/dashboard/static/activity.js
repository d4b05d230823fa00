// The latest from every bot's memory, in one list.
import { h } from './dom.js'
import { entryRow } from './entries.js'
import { live } from './live.js'
import { botLink, emptyNote, panel } from './widgets.js'

const MAX_ROWS = 60
/** Every bot hears a line of chat. Within this time, the same line is taken for the same. */
const ECHO_MS = 3000

export class Activity {
  /** @type {Map<string, Api.Entry>} */
  lastResults = new Map()
  /** @type {Map<string, {time: number, bot: string}>} */
  #heard = new Map()
  #epoch = 0
  #list = h('ol', 'entries brief')
  #note = emptyNote('Thoughts, results and chat appear here as they happen.')
  element = panel('Activity', h('div', { class: 'scroller', tabindex: 0 }, this.#list, this.#note))

  update() {
    if (this.#epoch !== live.epoch) {
      this.#epoch = live.epoch
      this.#list.replaceChildren()
      this.#heard.clear()
    }
    for (const entry of live.arrived) {
      if (entry.kind === 'result' && entry.data.status) this.lastResults.set(entry.bot, entry)
    }
    const news = live.arrived.filter((entry) => entry.kind !== 'decision' && !this.#isEcho(entry))
    for (const entry of news.slice(-MAX_ROWS)) {
      const author = entry.kind === 'conversation' ? undefined : botLink(entry.bot, -1)
      this.#list.prepend(entryRow(entry, author))
    }
    while (this.#list.childElementCount > MAX_ROWS) this.#list.lastChild?.remove()
    this.#note.hidden = this.#list.childElementCount > 0
  }

  /** @param {Api.Entry & {bot: string}} entry */
  #isEcho({ kind, text, data, bot, ...entry }) {
    if (kind !== 'conversation' && data.event !== 'notice') return false
    const time = Date.parse(entry.time)
    for (const [line, first] of this.#heard) {
      if (time - first.time <= ECHO_MS) break
      this.#heard.delete(line)
    }
    const first = this.#heard.get(text)
    if (!first) this.#heard.set(text, { time, bot })
    return Boolean(first && first.bot !== bot)
  }
}
