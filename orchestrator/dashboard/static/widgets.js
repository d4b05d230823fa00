// Small pieces that several views show.
import { botColour } from './colours.js'
import { h } from './dom.js'
import { duration, spaced } from './words.js'

/**
 * @import {Child} from './dom.js'
 * @import {Live} from './live.js'
 * @import {Bot, GoalSummary, Job} from './types.js'
 */

/** @type {[string, RegExp][]} */
const TONES = [
  ['good', /^(online|succeeded|reached|declared|done|finished)$/],
  ['busy', /^(running|active|claimed|chest|furnace)$/],
  ['plain', /^(queued|open|main|cancelled|stopped|replaced|waiting)$/],
  ['wary', /^(partial|joining|signing_in|reconnecting|paused|interrupted|.*_limit)$/],
]

/** @param {string} status of a bot, a job, a goal or an experiment */
export function badge(status) {
  const tone = TONES.find(([, pattern]) => pattern.test(status))?.[0] ?? 'bad'
  return h('span', `badge ${tone}`, spaced(status))
}

/**
 * @param {string} title
 * @param {Child | Child[]} body
 * @param {...Child} beside what stands to the right of the title
 */
export function panel(title, body, ...beside) {
  const heading = h('header', {}, h('h2', {}, title), beside)
  return h('section', { class: 'panel', 'aria-label': title }, heading, body)
}

/** @param {...Child} words */
export function emptyNote(...words) {
  return h('p', 'empty', words)
}

/**
 * @param {string} label
 * @param {string} command one of those in commands.js
 * @param {string} subject
 * @param {{kind?: string, name?: string}} [more] `name` is what a screen reader says
 */
export function commandButton(label, command, subject, { kind, name } = {}) {
  const attributes = { 'data-command': command, 'data-subject': subject, 'aria-label': name }
  return h('button', { type: 'button', class: kind, ...attributes }, label)
}

/**
 * @param {string} label
 * @param {number | null} share null when it cannot be counted
 */
export function bar(label, share) {
  const now = share === null ? null : Math.round(share * 100)
  const style = { '--share': share ?? 1 }
  const attributes = { role: 'progressbar', 'aria-label': label, 'aria-valuenow': now, style }
  return h('div', { class: share === null ? 'bar endless' : 'bar', ...attributes })
}

/**
 * @param {string} name
 * @param {number} value from 0 to 20
 */
export function gauge(name, value) {
  const range = { 'aria-valuemin': 0, 'aria-valuemax': 20, 'aria-valuenow': value }
  const style = { '--share': Math.min(1, value / 20) }
  return h(
    'div',
    {
      class: `gauge ${name} ${value <= 6 ? 'low' : ''}`,
      role: 'meter',
      'aria-label': name,
      ...range,
    },
    h('span', 'quiet', name),
    h('span', { class: 'pips', style }),
    h('b', {}, Math.ceil(value)),
  )
}

/**
 * @param {Live} live
 * @param {string} name
 * @param {{tabindex?: number}} [more] -1 in long lists, which the keyboard would have to cross
 */
export function botLink(live, name, more) {
  const style = { '--bot': botColour(live, name) }
  return h('a', { class: 'bot-name', href: `#/bots/${name}`, style, ...more }, name)
}

/** @param {Bot} bot */
export function modeBadge(bot) {
  return badge(bot.online ? (bot.reflex ?? bot.mode) : bot.phase)
}

/** @param {GoalSummary} goal */
export function goalLines(goal) {
  const isActive = goal.status === 'active'
  const note = goal.message || goal.task || (goal.turns ? `Turn ${goal.turns}` : 'Starting')
  return [
    h('div', { class: 'clipped', title: goal.text }, goal.text),
    h('div', { class: 'clipped quiet', title: note }, !isActive && badge(goal.status), ' ', note),
    isActive && bar('Goal', goal.progress),
  ]
}

/**
 * @param {Live} live
 * @param {Job} job
 */
export function jobLines(live, job) {
  const took = job.started_at && duration((live.now - Date.parse(job.started_at)) / 1000)
  return [
    h('code', { class: 'clipped', title: job.task }, job.task),
    job.intention &&
      h('div', { class: 'clipped quiet intention', title: job.intention }, job.intention),
    took && h('div', 'clipped quiet', [took, job.message].filter(Boolean).join(' · ')),
    took && bar('Job', job.progress),
  ]
}

/**
 * @param {Live} live
 * @param {string} path
 * @param {string} label
 */
export function flowerLink(live, path, label) {
  const known = live.fleet?.urls.flower
  if (!known?.startsWith('http')) return null
  const url = new URL(path, known)
  // Flower runs beside the dashboard, under whichever name that was reached.
  url.hostname = location.hostname
  return outsideLink(url.href, label)
}

/**
 * @param {string} href
 * @param {string} label
 */
export function outsideLink(href, label) {
  return h('a', { class: 'outside', href, target: '_blank', rel: 'noreferrer' }, label)
}

/**
 * @param {string[]} values
 * @param {string} chosen
 */
export function choice(values, chosen) {
  return h(
    'select',
    { required: true },
    values.map((value) => h('option', { selected: value === chosen }, value)),
  )
}
