// The fleet at a glance.
import { Activity } from './activity.js'
import { h, patch } from './dom.js'
import { coordinates, costOf, counted, tokensOf } from './format.js'
import { live } from './live.js'
import { WorldMap } from './map.js'
import { PlaceList } from './place-list.js'
import {
  badge,
  bar,
  botLink,
  commandButton,
  emptyNote,
  gauge,
  jobLines,
  modeBadge,
  panel,
} from './widgets.js'

const COLUMNS = ['Bot', 'Condition', 'Mode', 'Goal', 'Job', 'Queue', 'Spend', 'Controls']

export function fleetView() {
  const [map, activity, places] = [new WorldMap(), new Activity(), new PlaceList()]
  const [totals, rows] = [h('dl', 'totals'), h('tbody')]
  const titles = COLUMNS.map((name) => h('th', { scope: 'col', class: name.toLowerCase() }, name))
  const table = h('table', 'bots', h('thead', {}, h('tr', {}, titles)), rows)
  const command = h('code', {}, 'minefleet add NAME')
  const nobody = emptyNote('The fleet has no bots. Add one with ', command, '.')
  const send = commandButton('Send an action', 'act', '')
  const controls = h('div', 'buttons', send, commandButton('Give a goal', 'goal', '', 'primary'))
  const element = h(
    'div',
    'fleet-view',
    h('div', 'heading', h('h1', 'visually-hidden', 'Fleet'), totals, controls),
    map.element,
    activity.element,
    panel('Bots', [table, nobody]),
    places.element,
  )
  return {
    title: 'Fleet',
    element,
    update() {
      const { bots } = live
      map.update()
      activity.update()
      places.update()
      patch(totals, totalsOf(bots))
      const botRows = bots.map((bot) => row(bot, activity.lastResults.get(bot.name)))
      patch(rows, botRows)
      nobody.hidden = bots.length > 0
      table.hidden = controls.hidden = !bots.length
    },
  }
}

/** @param {Api.BotCard[]} bots */
function totalsOf(bots) {
  /** @param {(bot: Api.BotCard) => unknown} of */
  const sum = (of) => bots.reduce((total, bot) => total + Number(of(bot)), 0)
  const spend = {
    cost: sum((bot) => bot.spend.cost),
    unpriced_calls: sum((bot) => bot.spend.unpriced_calls),
    input_tokens: sum((bot) => bot.spend.input_tokens),
    output_tokens: sum((bot) => bot.spend.output_tokens),
  }
  return [
    ['Online', sum((bot) => bot.online), `of ${bots.length}`],
    ['Working', sum((bot) => Boolean(bot.job))],
    ['Queued', sum((bot) => bot.queued)],
    ['Spend', costOf(spend), bots.some((bot) => bot.spend.calls) && tokensOf(spend)],
  ].map(([name, value, note]) =>
    h('div', {}, h('dt', {}, name), h('dd', {}, value, note && h('small', {}, ` ${note}`))),
  )
}

/**
 * @param {Api.BotCard} bot
 * @param {Api.Entry | undefined} last
 */
function row(bot, last) {
  const { name, vitals, goal, job, spend } = bot
  const position = vitals && h('div', 'clipped quiet', coordinates(vitals.position))
  const calls = h('div', 'quiet', counted(spend.calls, 'call'))
  const buttons = [
    commandButton('Action', 'act', name, 'small', `Send an action to ${name}`),
    job && commandButton('Cancel', 'cancel', job.id, 'small', `Cancel the job of ${name}`),
  ]
  return h(
    'tr',
    { class: bot.online ? '' : 'offline', 'data-subject': name },
    h('th', { scope: 'row', class: 'bot' }, botLink(name), position),
    h('td', 'condition', vitals && [gauge('health', vitals.health), gauge('food', vitals.food)]),
    h('td', 'mode', modeBadge(bot)),
    h('td', goal ? 'goal' : 'goal none', goal ? goalLines(goal) : h('span', 'quiet', 'None')),
    h('td', 'job', job ? jobLines(job) : idleLines(bot, last)),
    h('td', bot.queued ? 'queue' : 'queue none quiet', bot.queued),
    spend.calls ? h('td', 'spend', costOf(spend), calls) : h('td', 'spend none quiet', '–'),
    h('td', 'controls', h('div', 'buttons', buttons)),
  )
}

/** @param {Api.GoalSummary} goal */
function goalLines(goal) {
  const isActive = goal.status === 'active'
  const note = goal.message || goal.task || (goal.turns ? `Turn ${goal.turns}` : 'Starting')
  return [
    h('div', { class: 'clipped', title: goal.text }, goal.text),
    h('div', { class: 'clipped quiet', title: note }, !isActive && badge(goal.status), ' ', note),
    isActive && bar('Goal', goal.progress),
  ]
}

/**
 * @param {Api.BotCard} bot
 * @param {Api.Entry | undefined} last
 */
function idleLines({ obstacle }, last) {
  if (obstacle) return h('div', 'quiet', obstacle)
  if (!last) return h('span', 'quiet', 'Idle')
  const { action, status, message } = last.data
  return [
    h('div', 'clipped quiet', 'Idle after ', h('code', {}, action)),
    h('div', { class: 'clipped quiet', title: message }, badge(status), ' ', message),
  ]
}
