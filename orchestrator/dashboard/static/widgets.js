// Small elements that several views show.
import { botColour } from './colours.js'
import { h } from './dom.js'
import { duration, joinFacts, spaced } from './format.js'
import { live } from './live.js'

/** @import {Child} from './dom.js' */

/** @type {[string, RegExp][]} */
const TONES = [
  ['good', /^(online|succeeded|reached|done|finished)$/],
  ['busy', /^(running|active|claimed|chest|furnace)$/],
  ['plain', /^(queued|open|main|cancelled|stopped|replaced|waiting)$/],
  ['warning', /^(partial|declared|joining|signing_in|reconnecting|paused|interrupted|.*_limit)$/],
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
 * A button that does not submit its form.
 * @param {string} label
 * @param {Record<string, any>} [attributes]
 */
export function button(label, attributes) {
  return h('button', { type: 'button', ...attributes }, label)
}

/**
 * @param {string} label
 * @param {string} command one of those in commands.js
 * @param {string} subject
 * @param {string} [kind] its class
 * @param {string} [name] what a screen reader says
 */
export function commandButton(label, command, subject, kind, name) {
  const data = { 'data-command': command, 'data-subject': subject }
  return button(label, { class: kind, ...data, 'aria-label': name })
}

/**
 * @param {string} label
 * @param {number | null} share null when it cannot be counted
 */
export function bar(label, share) {
  const now = share === null ? null : Math.round(share * 100)
  const style = { '--share': share ?? 1 }
  const attributes = { role: 'progressbar', 'aria-label': label, 'aria-valuenow': now, style }
  return h('div', { class: share === null ? 'bar indeterminate' : 'bar', ...attributes })
}

/**
 * @param {string} name
 * @param {number} value from 0 to 20
 */
export function gauge(name, value) {
  const range = { 'aria-valuemin': 0, 'aria-valuemax': 20, 'aria-valuenow': value }
  const style = { '--share': Math.min(1, value / 20) }
  const kind = `gauge ${name} ${value <= 6 ? 'low' : ''}`
  const pips = h('span', { class: 'pips', style })
  const parts = [h('span', 'quiet', name), pips, h('b', {}, Math.ceil(value))]
  return h('div', { class: kind, role: 'meter', 'aria-label': name, ...range }, parts)
}

/**
 * @param {string} name
 * @param {number} [tabindex] -1 in long lists, which the keyboard would have to cross
 */
export function botLink(name, tabindex) {
  const style = { '--bot': botColour(name) }
  return h('a', { class: 'bot-name', href: `#/bots/${name}`, style, tabindex }, name)
}

/** @param {Api.BotCard} bot */
export function modeBadge(bot) {
  return badge(bot.online ? (bot.reflex ?? bot.mode) : bot.phase)
}

/** @param {Api.JobView} job */
export function jobLines({ task, intention, message, progress, started_at }) {
  const took = started_at && duration((live.now - Date.parse(started_at)) / 1000)
  return [
    h('code', { class: 'clipped', title: task }, task),
    intention && h('div', { class: 'clipped quiet intention', title: intention }, intention),
    took && h('div', 'clipped quiet', joinFacts([took, message])),
    took && bar('Job', progress),
  ]
}

/**
 * @param {string} path
 * @param {string} label
 */
export function flowerLink(path, label) {
  const known = live.fleet?.urls.flower
  if (!known?.startsWith('http')) return null
  const url = new URL(path, known)
  // Flower runs beside the dashboard, under whichever name that was reached.
  url.hostname = location.hostname
  return externalLink(url.href, label)
}

/**
 * @param {string} href
 * @param {string} label
 */
export function externalLink(href, label) {
  return h('a', { class: 'external', href, target: '_blank', rel: 'noreferrer' }, label)
}
