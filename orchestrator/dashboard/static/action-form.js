// The form that sends an action to a bot or a team, once or by a schedule.
import { callApi } from './api.js'
import { field, openForm } from './dialogs.js'
import { h, patch } from './dom.js'
import { live } from './live.js'
import { actionFor, parametersFor, picked } from './map-targets.js'
import { fieldsFor } from './schema-form.js'

let lastAction = 'mine_by_type'

/**
 * @param {string} name of a bot, or empty
 * @param {{action?: string, values?: Record<string, any>, isSchedule?: boolean}} [start]
 */
export async function actionForm(name, { action, values, isSchedule } = {}) {
  const page = location.hash
  /** @type {Record<string, import('./schema-form.js').Schema>} */
  const schemas = await callApi('actions')
  if (location.hash !== page) return
  const [target, names] = [picked, live.fleet?.bot_names ?? []]
  const bot = select(names, names.find((one) => one.toLowerCase() === name.toLowerCase()) ?? '')
  const type = select(Object.keys(schemas), action ?? (target ? actionFor(target) : lastAction))
  const [about, holder, team] = [h('p', 'quiet'), h('div'), h('fieldset', 'team')]
  let parameters = fieldsFor({})
  const showTeam = () => {
    const { corners, blueprint } = schemas[type.value].properties ?? {}
    const others = corners || blueprint ? names.filter((one) => one !== bot.value) : []
    const boxes = others.map((value) => field(value, h('input', { type: 'checkbox', value })))
    team.replaceChildren(h('legend', {}, 'Together with'), ...boxes)
    team.hidden = !others.length
  }
  const show = () => {
    const given = { ...(target && parametersFor(target, type.value)), ...values }
    parameters = fieldsFor(schemas[type.value], true, given)
    patch(about, schemas[type.value].description)
    holder.replaceChildren(parameters.element)
    showTeam()
  }
  type.onchange = show
  bot.onchange = showTeam
  type.autofocus = Boolean(name)
  show()
  const first = h('div', 'fields', field('Bot', bot), field('Action', type))
  const { title, label, element, send } = isSchedule ? bySchedule() : once()
  openForm(title, [first, about, team, holder, element], {
    label,
    async send() {
      lastAction = type.value
      const others = [...team.querySelectorAll('input')].filter((box) => box.checked)
      const bots = [bot.value, ...others.map((box) => box.value)]
      return send(bots, { action_type: type.value, ...Object(parameters.read()) })
    },
  })
}

/** @typedef {(bots: string[], action: {action_type: string}) => Promise<string>} Sender */

function once() {
  const urgent = h('input', { type: 'checkbox' })
  /** A request that got no answer may have arrived. Sent again under its id, it runs once. */
  const ids = new Map()
  /** @type {Sender} */
  async function send(bots, action) {
    const job = { action, urgent: urgent.checked }
    const key = JSON.stringify([bots, job])
    if (!ids.has(key)) ids.set(key, newJobId())
    if (bots.length > 1) await callApi('jobs', { ...job, bots, key: ids.get(key) })
    else await callApi(`bots/${bots[0]}/jobs`, { ...job, job_id: ids.get(key) })
    const obstacle = live.bots.find((one) => bots.includes(one.name) && one.obstacle)?.obstacle
    return `Queued ${action.action_type} for ${bots.join(', ')}. ${obstacle ?? ''}`
  }
  const element = field('Urgent', urgent, 'Run next, ahead of the queued jobs.')
  return { title: 'Send an action', label: 'Send', element, send }
}

function bySchedule() {
  const [every, cron] = ['10m', '0 6 * * *'].map((placeholder) => h('input', { placeholder }))
  /** @type {Sender} */
  async function send(bots, action) {
    const timing = { every: every.value || null, cron: cron.value || null }
    await callApi('schedules', { bots, action, ...timing })
    return `Scheduled ${action.action_type} for ${bots.join(', ')}.`
  }
  const element = h(
    'div',
    'fields',
    field('Every', every, 'Game time between runs. The first run is at once.'),
    field('Or by cron', cron, 'Minute, hour, day, month and weekday, in the fleet’s time zone.'),
  )
  return { title: 'Add a schedule', label: 'Add the schedule', element, send }
}

/**
 * @param {string[]} values
 * @param {string} chosen
 */
function select(values, chosen) {
  const options = values.map((value) => h('option', { selected: value === chosen }, value))
  return h('select', { required: true }, options)
}

function newJobId() {
  const bytes = [...crypto.getRandomValues(new Uint8Array(8))]
  return bytes.map((byte) => byte.toString(16).padStart(2, '0')).join('')
}
