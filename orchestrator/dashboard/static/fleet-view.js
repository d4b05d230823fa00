// The fleet at a glance.
import { Activity } from './activity.js'
import { h, patch } from './dom.js'
import { WorldMap } from './map.js'
import { PlaceList } from './place-list.js'
import {
  badge,
  botLink,
  commandButton,
  emptyNote,
  gauge,
  goalLines,
  jobLines,
  modeBadge,
  panel,
} from './widgets.js'
import { costOf, counted, place, tokensOf } from './words.js'

/**
 * @import {Live} from './live.js'
 * @import {Bot, Entry, Spend, View} from './types.js'
 */

const COLUMNS = ['Bot', 'Condition', 'Mode', 'Goal', 'Job', 'Queue', 'Spend', 'Controls']

/**
 * @param {Live} live
 * @returns {View}
 */
export function fleetView(live) {
  const [map, activity, places] = [new WorldMap(), new Activity(), new PlaceList(live)]
  const [totals, rows] = [h('dl', 'totals'), h('tbody')]
  const head = h(
    'thead',
    {},
    h(
      'tr',
      {},
      COLUMNS.map((name) => h('th', { scope: 'col', class: name.toLowerCase() }, name)),
    ),
  )
  const table = h('table', 'bots', head, rows)
  const nobody = emptyNote(
    'The fleet has no bots. Add one with ',
    h('code', {}, 'minefleet add NAME'),
    '.',
  )
  const controls = h(
    'div',
    'buttons',
    commandButton('Send an action', 'act', ''),
    commandButton('Give a goal', 'goal', '', { kind: 'primary' }),
  )
  const element = h(
    'div',
    'fleet-view',
    h('div', 'heading', h('h1', 'unseen', 'Fleet'), totals, controls),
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
      map.update(live)
      activity.update(live)
      places.update()
      patch(totals, totalsOf(bots))
      patch(
        rows,
        bots.map((bot) => row(live, bot, activity.lastResults.get(bot.name))),
      )
      nobody.hidden = bots.length > 0
      table.hidden = controls.hidden = !bots.length
    },
  }
}

/** @param {Bot[]} bots */
function totalsOf(bots) {
  /** @param {(bot: Bot) => unknown} of */
  const sum = (of) => bots.reduce((total, bot) => total + Number(of(bot)), 0)
  /** @type {Spend} */
  const spend = { calls: 0, input_tokens: 0, output_tokens: 0, cost: 0, unpriced_calls: 0 }
  for (const key of /** @type {(keyof Spend)[]} */ (Object.keys(spend))) {
    spend[key] = sum((bot) => bot.spend[key])
  }
  return [
    ['Online', sum((bot) => bot.online), `of ${bots.length}`],
    ['Working', sum((bot) => Boolean(bot.job))],
    ['Queued', sum((bot) => bot.queued)],
    ['Spend', costOf(spend), spend.calls > 0 && tokensOf(spend)],
  ].map(([name, value, note]) =>
    h(
      'div',
      {},
      h('dt', {}, String(name)),
      h('dd', {}, String(value), note && h('small', {}, ` ${note}`)),
    ),
  )
}

/**
 * @param {Live} live
 * @param {Bot} bot
 * @param {Entry | undefined} last
 */
function row(live, bot, last) {
  const { name, vitals, goal, job, spend } = bot
  const small = { kind: 'small' }
  return h(
    'tr',
    { class: bot.online ? '' : 'absent', 'data-subject': name },
    h(
      'th',
      { scope: 'row', class: 'bot' },
      botLink(live, name),
      vitals && h('div', 'clipped quiet', place(vitals.position)),
    ),
    h('td', 'condition', vitals && [gauge('health', vitals.health), gauge('food', vitals.food)]),
    h('td', 'mode', modeBadge(bot)),
    h('td', goal ? 'goal' : 'goal none', goal ? goalLines(goal) : h('span', 'quiet', 'None')),
    h('td', 'job', job ? jobLines(live, job) : idleLines(bot, last)),
    h('td', bot.queued ? 'queue' : 'queue none quiet', bot.queued),
    h(
      'td',
      spend.calls ? 'spend' : 'spend none quiet',
      spend.calls ? [costOf(spend), h('div', 'quiet', counted(spend.calls, 'call'))] : '–',
    ),
    h(
      'td',
      'controls',
      h(
        'div',
        'buttons',
        commandButton('Action', 'act', name, { ...small, name: `Send an action to ${name}` }),
        job &&
          commandButton('Cancel', 'cancel', job.id, {
            ...small,
            name: `Cancel the job of ${name}`,
          }),
      ),
    ),
  )
}

/**
 * @param {Bot} bot
 * @param {Entry | undefined} last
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
