// One bot: its goal and plan, its jobs, what it carries, and its memory.
import { botColour, colourOf } from './colours.js'
import { h, patch } from './dom.js'
import { WorldMap } from './map.js'
import { PlaceList } from './place-list.js'
import { Timeline } from './timeline.js'
import {
  badge,
  bar,
  commandButton,
  emptyNote,
  flowerLink,
  gauge,
  jobLines,
  modeBadge,
  panel,
} from './widgets.js'
import { costOf, counted, place, spaced, tokensOf } from './words.js'

/**
 * @import {Live} from './live.js'
 * @import {Bot, GameState, Job, Task, View} from './types.js'
 */

/**
 * @param {Live} live
 * @param {string} name
 * @returns {View}
 */
export function botView(live, name) {
  const [map, timeline] = [new WorldMap(name.toLowerCase()), new Timeline(live, name)]
  const [heading, facts, places] = [h('div', 'heading'), h('div', 'facts'), new PlaceList(live)]
  const side = h('div', 'side', facts, map.element, places.element)
  const columns = h('div', 'columns', side, timeline.element)
  return {
    title: name,
    interest: { bot: name },
    element: h('div', 'bot-view', heading, columns),
    update() {
      const bot = live.bots.find((one) => one.name.toLowerCase() === name.toLowerCase())
      columns.hidden = !bot
      if (!bot) {
        const back = h('a', { href: '#/' }, 'See the fleet')
        return patch(heading, emptyNote(`The fleet has no bot named ${name}. `, back, '.'))
      }
      const { state, goal, queue = [] } = live.detail ?? {}
      patch(heading, headingOf(live, bot, state))
      patch(
        facts,
        goalPanel(bot, goal?.plan.tasks ?? []),
        jobsPanel(live, bot, queue),
        inventoryPanel(state),
      )
      map.update(live)
      places.update()
      timeline.update()
    },
  }
}

/**
 * @param {Live} live
 * @param {Bot} bot
 * @param {GameState | null | undefined} state
 */
function headingOf(live, bot, state) {
  const { name, vitals, spend } = bot
  const where = vitals && [place(vitals.position), spaced(state?.biome || vitals.dimension)]
  const spent = spend.calls ? [costOf(spend), counted(spend.calls, 'call'), tokensOf(spend)] : []
  const isBreathless = state && state.oxygen < 20
  return [
    h(
      'div',
      'identity',
      h(
        'h1',
        { class: 'bot-name', style: { '--bot': botColour(live, name) } },
        name,
        modeBadge(bot),
      ),
      h('p', 'quiet', bot.obstacle ?? [...(where ?? []), ...spent].join(' · ')),
    ),
    h(
      'div',
      'condition',
      vitals && [gauge('health', vitals.health), gauge('food', vitals.food)],
      isBreathless && gauge('air', state.oxygen),
    ),
    h(
      'div',
      'buttons',
      commandButton('Stop', 'stop', name, { name: `Stop ${name}` }),
      commandButton('Send an action', 'act', name),
      commandButton('Give a goal', 'goal', name, { kind: 'primary' }),
    ),
  ]
}

/**
 * @param {Bot} bot
 * @param {Task[]} tasks
 */
function goalPanel({ goal, name }, tasks) {
  if (!goal) return panel('Goal', emptyNote(`${name} has no goal, and does only what it is sent.`))
  const team = goal.shared_with.length > 0 && `with ${goal.shared_with.join(', ')}`
  const about = [goal.policy, counted(goal.turns, 'turn'), team].filter(Boolean).join(' · ')
  const body = h(
    'div',
    'padded',
    h('p', 'lead', goal.text),
    h('p', 'quiet', about),
    goal.message && h('p', {}, goal.message),
    goal.status === 'active' && bar('Goal', goal.progress),
    tasks.length > 0 && h('ol', { class: 'plan', 'aria-label': 'Plan' }, tasks.map(taskRow)),
  )
  return panel('Goal', body, badge(goal.status))
}

/** @param {Task} task */
function taskRow({ description, status, claimed_by, progress, failures }) {
  const notes = [
    claimed_by,
    status === 'claimed' ? `${Math.round(progress * 100)}%` : status,
    failures > 0 && counted(failures, 'failure'),
  ]
  return h(
    'li',
    status,
    h('span', {}, description),
    h('span', 'quiet', notes.filter(Boolean).join(' · ')),
  )
}

/**
 * @param {Live} live
 * @param {Bot} bot
 * @param {Job[]} queue
 */
function jobsPanel(live, { job, queued, name }, queue) {
  const waiting = queue.filter(({ id }) => id !== job?.id)
  const rows = [...(job ? [job] : []), ...waiting].map((one) =>
    h(
      'li',
      { 'data-subject': one.id },
      badge(one.status),
      h('div', {}, jobLines(live, one)),
      commandButton('Cancel', 'cancel', one.id, { kind: 'small', name: `Cancel ${one.task}` }),
    ),
  )
  const more =
    queued > queue.length &&
    queue.length > 0 &&
    h('li', 'quiet', `and ${queued - queue.length} more`)
  const body = rows.length
    ? h('ol', 'jobs', rows, more)
    : emptyNote('Nothing is running or queued.')
  return panel(
    'Jobs',
    body,
    h('a', { href: `#/jobs/${name}` }, 'History'),
    flowerLink(live, `/worker/${name}@${live.fleet?.name}`, 'Flower'),
    commandButton('Log', 'log', name, { kind: 'small', name: `Log of ${name}` }),
  )
}

/** @param {GameState | null | undefined} state */
function inventoryPanel(state) {
  if (!state) return panel('Inventory', emptyNote('Not known until the bot has been in the game.'))
  const carried = Object.entries(state.inventory).map(([item, count]) => {
    const uses = state.tool_uses[item]
    const notes = [
      item === state.held_item && 'in hand',
      uses !== undefined && counted(uses, 'use'),
    ]
    return itemTile(item, count, notes.filter(Boolean).join(' · '))
  })
  const worn = Object.entries(state.equipment).map(([where, item]) =>
    itemTile(item, 1, spaced(where)),
  )
  const tiles = [...carried, ...worn]
  const body = tiles.length ? h('ul', 'items', tiles) : emptyNote('The inventory is empty.')
  return panel('Inventory', body, h('span', 'quiet', `${state.used_slots} of 36 slots`))
}

/**
 * @param {string} item
 * @param {number} count
 * @param {string} note
 */
function itemTile(item, count, note) {
  return h(
    'li',
    { title: item, style: { '--item': colourOf(item) } },
    h('span', {}, spaced(item), note && h('small', 'quiet', note)),
    h('b', {}, count),
  )
}
