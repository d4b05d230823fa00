// The experiments of this home and of the fleet's Redis, the running ones first.
import { addressOf } from './api.js'
import { h, patch } from './dom.js'
import { badge, bar, commandButton, emptyNote, outsideLink, panel } from './widgets.js'
import { dollars, duration, moment } from './words.js'

/** @import {Experiment, View} from './types.js' */

/** @type {['succeeded' | 'failed' | 'lost' | 'invalid', string][]} */
const OUTCOMES = [
  ['succeeded', 'succeeded'],
  ['failed', 'failed'],
  ['lost', 'lost to infrastructure'],
  ['invalid', 'could not be set up'],
]

/** @returns {View} */
export function experimentsView() {
  const list = h('div', 'experiments')
  return {
    title: 'Experiments',
    interest: { experiments: 'true' },
    element: h('div', {}, h('h1', 'unseen', 'Experiments'), list),
    update({ shelf }) {
      if (!shelf) return
      const command = h('code', {}, 'minefleet experiment run FILE.toml')
      const advice = ['None has been run from this folder. Start one with ', command, '.']
      const none = panel(
        'Experiments',
        shelf.problem ? emptyNote(shelf.problem) : emptyNote(...advice),
      )
      const cards = shelf.experiments
        .toSorted((a, b) => Number(b.state === 'running') - Number(a.state === 'running'))
        .map((experiment) => card(experiment, shelf.flower))
      patch(list, cards.length ? cards : none)
    },
  }
}

/**
 * @param {Experiment} experiment
 * @param {string | null} flower
 */
function card(experiment, flower) {
  const { name, done, total, cost, max_cost, seconds_left, running } = experiment
  const facts = [
    `Queued ${moment(new Date(experiment.queued_at))}`,
    max_cost === null ? cost > 0 && dollars(cost) : `${dollars(cost)} of ${dollars(max_cost)}`,
    seconds_left !== null && `about ${duration(seconds_left)} left`,
  ]
  const shown = OUTCOMES.filter(([outcome]) => experiment[outcome])
  const shares = shown.map(([outcome]) =>
    h('span', { class: outcome, style: { '--share': experiment[outcome] / total } }),
  )
  const keys = shown.map(([outcome, words]) =>
    h('span', `key ${outcome}`, `${experiment[outcome]} ${words}`),
  )
  const conditions = experiment.conditions.map(({ name, scored, succeeded }) =>
    line(name, scored ? succeeded / scored : 0, scored ? `${succeeded} of ${scored}` : 'none yet'),
  )
  const trials = running.map(({ trial, progress, seconds }) =>
    seconds ? line(trial, progress, duration(seconds)) : line(trial, null, 'setting up'),
  )
  const body = h(
    'div',
    'padded',
    experiment.description && h('p', {}, experiment.description),
    h('p', 'quiet', facts.filter(Boolean).join(' · ')),
    experiment.note && h('p', {}, experiment.note),
    h('h3', {}, `${done} of ${total} trials`),
    h('div', { class: 'outcomes', 'aria-hidden': 'true' }, shares),
    h('p', 'legend quiet', keys),
    h('h3', {}, 'Successes by condition'),
    h('ul', 'lines successes', conditions),
    trials.length > 0 && [h('h3', {}, 'Running now'), h('ul', 'lines', trials)],
  )
  const report = outsideLink(addressOf(`experiments/${encodeURIComponent(name)}/report`), 'Report')
  const tasks = flower && running.length > 0 && outsideLink(`${flower}/tasks`, 'Flower')
  const label = { kind: 'small', name: `Cancel ${name}` }
  const cancel = isMoving(experiment) && commandButton('Cancel', 'cancelExperiment', name, label)
  const element = panel(name, body, badge(experiment.state), tasks, report, cancel)
  element.dataset.subject = name
  return element
}

/**
 * Whether it may yet spend money without anybody's help.
 * @param {Experiment} experiment
 */
export function isMoving({ state }) {
  return state === 'running' || state === 'waiting'
}

/**
 * @param {string} name
 * @param {number | null} share
 * @param {string} figure
 */
function line(name, share, figure) {
  return h(
    'li',
    {},
    h('span', { class: 'clipped', title: name }, name),
    bar(name, share),
    h('span', 'quiet', figure),
  )
}
