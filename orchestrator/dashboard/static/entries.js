// How a memory entry reads.
import { h } from './dom.js'
import { dataOf, explanationOf, wordsIn } from './results.js'
import { badge, commandButton, flowerLink } from './widgets.js'
import { moment } from './words.js'

/**
 * @import {Live} from './live.js'
 * @import {Entry} from './types.js'
 */

/**
 * @param {Live} live
 * @param {Entry} entry
 * @param {Node} [author] stands in place of the kind
 */
export function entryRow(live, entry, author) {
  const time = new Date(entry.time)
  const kind = h('span', 'kind', entry.kind === 'conversation' ? 'chat' : entry.kind)
  return h(
    'li',
    { class: `entry ${entry.kind}`, 'data-id': entry.id },
    h('time', { datetime: entry.time, title: time.toLocaleString() }, moment(time)),
    author ?? kind,
    h('div', 'words', bodyOf(live, entry, Boolean(author))),
  )
}

/**
 * What a search looks through, as on the server.
 * @param {Entry} entry
 */
export function searchedText({ kind, text, data }) {
  const more = kind === 'result' ? wordsIn([data.parameters?.intention, data.data]) : []
  return [text, ...more].join(' ').toLowerCase()
}

/**
 * @param {Live} live
 * @param {Entry} entry
 * @param {boolean} isBrief
 */
function bodyOf(live, { kind, text, data }, isBrief) {
  if (kind === 'result' && data.status && data.action) {
    const task = isBrief ? data.action : text.slice(0, text.lastIndexOf(`: ${data.status}`))
    // Flower does not know a job that ended in the queue.
    const mayHaveRun =
      !/^(SKIPPED|EXPIRED)$/.test(data.code) && !/before it started/.test(data.message)
    return [
      !isBrief && mayHaveRun && flowerLink(live, `/task/${data.job_id}`, 'Flower'),
      badge(data.status),
      ' ',
      h('code', {}, task),
      ' ',
      ...explanationOf(data, isBrief ? 'span' : 'div'),
      !isBrief && dataOf(data),
    ]
  }
  if (kind !== 'decision') return text
  const mode = data.mode && data.mode !== 'main' && data.mode !== 'plan' && badge(data.mode)
  const opener =
    data.call_id && commandButton('Prompt and reply', 'call', data.call_id, { kind: 'small' })
  return [opener, mode, ' ', h(data.mode === 'plan' ? 'span' : 'code', {}, text)]
}
