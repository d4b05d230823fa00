// The experiments of this home and of the fleet's Redis, the running ones first.
import { apiUrl } from './api.js'
import { h, patch } from './dom.js'
import { dollars, duration, formatTime, joinFacts } from './format.js'
import { live } from './live.js'
import { badge, bar, commandButton, emptyNote, externalLink, panel } from './widgets.js'

/** @type {['succeeded' | 'failed' | 'lost' | 'invalid', string][]} */
const OUTCOMES = [
  ['succeeded', 'succeeded'],
  ['failed', 'failed'],
  ['lost', 'lost to infrastructure'],
  ['invalid', 'could not be set up'],
]

export function experimentsView() {
  const list = h('div', 'experiments')
  return {
    title: 'Experiments',
    query: { experiments: 'true' },
    element: h('div', {}, h('h1', 'visually-hidden', 'Experiments'), list),
    update() {
      if (!live.experiments) return
      const { experiments, flower, problem } = live.experiments
      const command = h('code', {}, 'minefleet experiment run FILE.toml')
      const advice = ['None has been run from this folder. Start one with ', command, '.']
      const none = panel('Experiments', problem ? emptyNote(problem) : emptyNote(...advice))
      const cards = experiments
        .toSorted((a, b) => Number(b.state === 'running') - Number(a.state === 'running'))
        .map((experiment) => card(experiment, flower))
      patch(list, cards.length ? cards : none)
    },
  }
}

/**
 * @param {Api.Progress} experiment
 * @param {string | null} flower
 */
function card(experiment, flower) {
  const { name, done, total, cost, max_cost, seconds_left, running } = experiment
  const facts = [
    `Queued ${formatTime(experiment.queued_at)}`,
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
    barRow(
      name,
      scored ? succeeded / scored : 0,
      scored ? `${succeeded} of ${scored}` : 'none yet',
    ),
  )
  const trials = running.map(({ trial, progress, seconds }) =>
    seconds ? barRow(trial, progress, duration(seconds)) : barRow(trial, null, 'setting up'),
  )
  const body = h(
    'div',
    'padded',
    experiment.description && h('p', {}, experiment.description),
    h('p', 'quiet', joinFacts(facts)),
    experiment.note && h('p', {}, experiment.note),
    h('h3', {}, `${done} of ${total} trials`),
    h('div', { class: 'outcomes', 'aria-hidden': 'true' }, shares),
    h('p', 'legend quiet', keys),
    h('h3', {}, 'Successes by condition'),
    h('ul', 'lines successes', conditions),
    trials.length > 0 && [h('h3', {}, 'Running now'), h('ul', 'lines', trials)],
  )
  const report = externalLink(apiUrl(`experiments/${encodeURIComponent(name)}/report`), 'Report')
  const tasks = flower && running.length > 0 && externalLink(`${flower}/tasks`, 'Flower')
  const cancel = commandButton('Cancel', 'cancelExperiment', name, 'small', `Cancel ${name}`)
  const controls = [tasks, report, isMoving(experiment) && cancel]
  const element = panel(name, body, badge(experiment.state), ...controls)
  element.dataset.subject = name
  return element
}

/**
 * Whether it may yet spend money without anybody's help.
 * @param {Api.Progress} experiment
 */
export function isMoving({ state }) {
  return state === 'running' || state === 'waiting'
}

/**
 * @param {string} name
 * @param {number | null} share
 * @param {string} figure
 */
function barRow(name, share, figure) {
  const label = h('span', { class: 'clipped', title: name }, name)
  return h('li', {}, label, bar(name, share), h('span', 'quiet', figure))
}
