// Dialogs that only show something: a model call, and a worker's log.
import { ask, messageOf } from './api.js'
import { openDialog } from './dialogs.js'
import { h, patch } from './dom.js'
import { emptyNote } from './widgets.js'
import { dollars, moment } from './words.js'

/** @import {Live} from './live.js' */

const LOG_LINES = 300
const LOG_POLL_MS = 2000

/**
 * @param {Live} _
 * @param {string} id
 */
export async function showCall(_, id) {
  const { prompt, reply, reasoning, error, cost, ...facts } = await ask(
    `calls/${encodeURIComponent(id)}`,
  )
  const about = [
    facts.model,
    moment(new Date(facts.time)),
    `${facts.seconds.toFixed(1)} s`,
    `${facts.input_tokens} tokens in, ${facts.output_tokens} out`,
    cost === null ? 'unpriced' : dollars(cost),
  ]
  /** @type {(title: string, text: string, open?: boolean) => HTMLElement | ''} */
  const part = (title, text, open = true) =>
    text && h('details', { open }, h('summary', {}, title), h('pre', {}, text))
  const asked = h(
    'div',
    {},
    part('System prompt', prompt.system, false),
    part('Prompt', prompt.user),
  )
  const answered = h(
    'div',
    {},
    part('Reasoning', reasoning),
    part('Reply', reply),
    part('Error', error),
  )
  const body = h(
    'div',
    {},
    h('p', 'quiet', about.join(' · ')),
    h('div', 'exchange', asked, answered),
  )
  openDialog(`${facts.bot}’s ${facts.purpose} prompt`, body, 'broad')
}

/**
 * @param {Live} _
 * @param {string} bot
 */
export async function showLog(_, bot) {
  const list = h('ol', { class: 'log', tabindex: 0, 'aria-label': 'Lines' })
  const problem = h('p', { class: 'problem', role: 'alert' })
  const dialog = openDialog(`Log of ${bot}`, h('div', {}, list, problem), 'broad')
  async function follow() {
    const path = `bots/${encodeURIComponent(bot)}/logs?limit=${LOG_LINES}`
    const page = await ask(path).catch(messageOf)
    patch(problem, typeof page === 'string' && page)
    if (page.lines) {
      const isAtEnd = list.scrollHeight - list.scrollTop - list.clientHeight < 20
      const none = h('li', {}, emptyNote('Its worker has logged nothing yet.'))
      patch(list, page.lines.length ? page.lines.map(logRow) : none)
      if (isAtEnd) list.scrollTop = list.scrollHeight
    }
    setTimeout(() => dialog.open && follow(), LOG_POLL_MS)
  }
  await follow()
}

/** @param {{id: string, time: string, level: string, text: string}} line */
function logRow({ id, time, level, text }) {
  return h(
    'li',
    { class: level.toLowerCase(), 'data-subject': id },
    h('time', { class: 'quiet', datetime: time }, moment(new Date(time))),
    h('b', {}, level.toLowerCase()),
    h('pre', {}, text),
  )
}
