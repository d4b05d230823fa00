// Dialogs that only show something: a model call, and a worker's log.
import { callApi, messageOf } from './api.js'
import { openDialog } from './dialogs.js'
import { h, patch } from './dom.js'
import { dollars, formatTime, joinFacts } from './format.js'
import { emptyNote } from './widgets.js'

const LOG_LINES = 300
const LOG_POLL_MS = 2000

/** @param {string} id */
export async function showCall(id) {
  const call = await callApi(`calls/${encodeURIComponent(id)}`)
  const { prompt, reply, reasoning, error, cost } = call
  const about = [
    call.model,
    formatTime(call.time),
    `${call.seconds.toFixed(1)} s`,
    `${call.input_tokens} tokens in, ${call.output_tokens} out`,
    cost === null ? 'unpriced' : dollars(cost),
  ]
  /** @type {(title: string, text: string, open?: boolean) => HTMLElement | ''} */
  const part = (title, text, open = true) =>
    text && h('details', { open }, h('summary', {}, title), h('pre', {}, text))
  const asked = [part('System prompt', prompt.system, false), part('Prompt', prompt.user)]
  const answered = [part('Reasoning', reasoning), part('Reply', reply), part('Error', error)]
  const exchange = h('div', 'exchange', h('div', {}, asked), h('div', {}, answered))
  const body = h('div', {}, h('p', 'quiet', joinFacts(about)), exchange)
  openDialog(`${call.bot}’s ${call.purpose} prompt`, body, 'wide')
}

/** @param {string} bot */
export async function showLog(bot) {
  const list = h('ol', { class: 'log', tabindex: 0, 'aria-label': 'Lines' })
  const problem = h('p', { class: 'problem', role: 'alert' })
  const dialog = openDialog(`Log of ${bot}`, h('div', {}, list, problem), 'wide')
  async function follow() {
    const path = `bots/${encodeURIComponent(bot)}/logs?limit=${LOG_LINES}`
    const page = await callApi(path).catch(messageOf)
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

/** @param {Api.LogLine} line */
function logRow({ id, time, level, text }) {
  return h(
    'li',
    { class: level.toLowerCase(), 'data-subject': id },
    h('time', { class: 'quiet', datetime: time }, formatTime(time)),
    h('b', {}, level.toLowerCase()),
    h('pre', {}, text),
  )
}
