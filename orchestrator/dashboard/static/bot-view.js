// One bot: its goal and plan, its jobs, what it carries, and its memory.
import { botColour, colourOf } from './colours.js'
import { h, patch } from './dom.js'
import { coordinates, costOf, counted, joinFacts, spaced, tokensOf } from './format.js'
import { live } from './live.js'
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

/** @param {string} name */
export function botView(name) {
  const [map, timeline] = [new WorldMap(name.toLowerCase()), new Timeline(name)]
  const [heading, facts, places] = [h('div', 'heading'), h('div', 'facts'), new PlaceList()]
  const side = h('div', 'side', facts, map.element, places.element)
  const columns = h('div', 'columns', side, timeline.element)
  return {
    title: name,
    query: { bot: name },
    element: h('div', 'bot-view', heading, columns),
    update() {
      const bot = live.bots.find((one) => one.name.toLowerCase() === name.toLowerCase())
      columns.hidden = !bot
      if (!bot) {
        const back = h('a', { href: '#/' }, 'See the fleet')
        return patch(heading, emptyNote(`The fleet has no bot named ${name}. `, back, '.'))
      }
      const { state, goal, queue = [] } = live.detail ?? {}
      patch(heading, headingOf(bot, state))
      const tasks = goal?.plan.tasks ?? []
      patch(facts, goalPanel(bot, tasks), jobsPanel(bot, queue), inventoryPanel(state))
      map.update()
      places.update()
      timeline.update()
    },
  }
}

/**
 * @param {Api.BotCard} bot
 * @param {Api.GameState | null | undefined} state
 */
function headingOf(bot, state) {
  const { name, vitals, spend } = bot
  const where = vitals && [coordinates(vitals.position), spaced(state?.biome || vitals.dimension)]
  const spent = spend.calls ? [costOf(spend), counted(spend.calls, 'call'), tokensOf(spend)] : []
  const style = { '--bot': botColour(name) }
  const title = h('h1', { class: 'bot-name', style }, name, modeBadge(bot))
  const about = h('p', 'quiet', bot.obstacle ?? joinFacts([...(where ?? []), ...spent]))
  const gauges = vitals && [gauge('health', vitals.health), gauge('food', vitals.food)]
  const air = state && state.oxygen < 20 && gauge('air', state.oxygen)
  const buttons = [
    commandButton('Stop', 'stop', name, '', `Stop ${name}`),
    commandButton('Send an action', 'act', name),
    commandButton('Give a goal', 'goal', name, 'primary'),
  ]
  return [
    h('div', 'identity', title, about),
    h('div', 'condition', gauges, air),
    h('div', 'buttons', buttons),
  ]
}

/**
 * @param {Api.BotCard} bot
 * @param {Api.Task[]} tasks
 */
function goalPanel({ goal, name }, tasks) {
  if (!goal) return panel('Goal', emptyNote(`${name} has no goal, and does only what it is sent.`))
  const team = goal.shared_with.length > 0 && `with ${goal.shared_with.join(', ')}`
  const about = joinFacts([goal.policy, counted(goal.turns, 'turn'), team])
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

/** @param {Api.Task} task */
function taskRow({ description, status, claimed_by, progress, failures }) {
  const notes = [
    claimed_by,
    status === 'claimed' ? `${Math.round(progress * 100)}%` : status,
    failures > 0 && counted(failures, 'failure'),
  ]
  return h('li', status, h('span', {}, description), h('span', 'quiet', joinFacts(notes)))
}

/**
 * @param {Api.BotCard} bot
 * @param {Api.JobView[]} queue
 */
function jobsPanel({ job, queued, name }, queue) {
  const waiting = queue.filter(({ id }) => id !== job?.id)
  const rows = [...(job ? [job] : []), ...waiting].map(jobRow)
  const unlisted = queue.length && queued - queue.length
  const list = h('ol', 'jobs', rows, unlisted > 0 && h('li', 'quiet', `and ${unlisted} more`))
  return panel(
    'Jobs',
    rows.length ? list : emptyNote('Nothing is running or queued.'),
    h('a', { href: `#/jobs/${name}` }, 'History'),
    flowerLink(`/worker/${name}@${live.fleet?.name}`, 'Flower'),
    commandButton('Log', 'log', name, 'small', `Log of ${name}`),
  )
}

/** @param {Api.JobView} job */
function jobRow(job) {
  const { id, status, task } = job
  const cancel = commandButton('Cancel', 'cancel', id, 'small', `Cancel ${task}`)
  return h('li', { 'data-subject': id }, badge(status), h('div', {}, jobLines(job)), cancel)
}

/** @param {Api.GameState | null | undefined} state */
function inventoryPanel(state) {
  if (!state) return panel('Inventory', emptyNote('Not known until the bot has been in the game.'))
  const carried = Object.entries(state.inventory).map(([item, count]) => {
    const uses = state.tool_uses[item]
    const wear = uses !== undefined && counted(uses, 'use')
    return itemTile(item, count, joinFacts([item === state.held_item && 'in hand', wear]))
  })
  const worn = Object.entries(state.equipment).map(([slot, item]) =>
    itemTile(item, 1, spaced(slot)),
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
  const label = h('span', {}, spaced(item), note && h('small', 'quiet', note))
  return h('li', { title: item, style: { '--item': colourOf(item) } }, label, h('b', {}, count))
}
