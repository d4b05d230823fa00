// How a memory entry reads.
import { h } from './dom.js'
import { formatTime } from './format.js'
import { dataOf, explanationOf, wordsIn } from './results.js'
import { badge, commandButton, flowerLink } from './widgets.js'

/**
 * @param {Api.Entry} entry
 * @param {Node} [author] stands in place of the kind
 */
export function entryRow(entry, author) {
  const time = new Date(entry.time)
  const kind = h('span', 'kind', entry.kind === 'conversation' ? 'chat' : entry.kind)
  return h(
    'li',
    { class: `entry ${entry.kind}`, 'data-id': entry.id },
    h('time', { datetime: entry.time, title: time.toLocaleString() }, formatTime(time)),
    author ?? kind,
    h('div', 'words', bodyOf(entry, Boolean(author))),
  )
}

/**
 * What a search looks through, as on the server.
 * @param {Api.Entry} entry
 */
export function searchedText({ kind, text, data }) {
  const more = kind === 'result' ? wordsIn([data.parameters?.intention, data.data]) : []
  return [text, ...more].join(' ').toLowerCase()
}

/**
 * @param {Api.Entry} entry
 * @param {boolean} isBrief
 */
function bodyOf({ kind, text, data }, isBrief) {
  if (kind === 'result' && data.status && data.action) {
    const result = /** @type {Api.Result} */ (data)
    const task = isBrief ? data.action : text.slice(0, text.lastIndexOf(`: ${data.status}`))
    // Flower does not know a job that ended in the queue.
    const mayHaveRun =
      !/^(SKIPPED|EXPIRED)$/.test(data.code) && !/before it started/.test(data.message)
    return [
      !isBrief && mayHaveRun && flowerLink(`/task/${data.job_id}`, 'Flower'),
      badge(data.status),
      ' ',
      h('code', {}, task),
      ' ',
      ...explanationOf(result, isBrief ? 'span' : 'div'),
      !isBrief && dataOf(result),
    ]
  }
  if (kind !== 'decision') return text
  const mode = data.mode && data.mode !== 'main' && data.mode !== 'plan' && badge(data.mode)
  const opener = data.call_id && commandButton('Prompt and reply', 'call', data.call_id, 'small')
  return [opener, mode, ' ', h(data.mode === 'plan' ? 'span' : 'code', {}, text)]
}
