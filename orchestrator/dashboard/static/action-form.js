// The form that sends a bot an action.
import { callApi } from './api.js'
import { field, openForm } from './dialogs.js'
import { h, patch } from './dom.js'
import { live } from './live.js'
import { actionFor, parametersFor, picked } from './map-targets.js'
import { fieldsFor } from './schema-form.js'

let lastAction = 'mine_by_type'

/** @param {string} name */
export async function actionForm(name) {
  const page = location.hash
  /** @type {Record<string, import('./schema-form.js').Schema>} */
  const schemas = await callApi('actions')
  if (location.hash !== page) return
  const [target, names] = [picked, live.fleet?.bot_names ?? []]
  const bot = select(names, names.find((one) => one.toLowerCase() === name.toLowerCase()) ?? '')
  const type = select(Object.keys(schemas), target ? actionFor(target) : lastAction)
  const urgent = h('input', { type: 'checkbox' })
  const [about, holder] = [h('p', 'quiet'), h('div')]
  let parameters = fieldsFor({})
  const show = () => {
    parameters = fieldsFor(schemas[type.value], true, target && parametersFor(target, type.value))
    patch(about, schemas[type.value].description)
    holder.replaceChildren(parameters.element)
  }
  type.onchange = show
  type.autofocus = Boolean(name)
  show()
  const first = h('div', 'fields', field('Bot', bot), field('Action', type))
  const last = field('Urgent', urgent, 'Run next, ahead of the queued jobs.')
  /** A request that got no answer may have arrived. Sent again under its id, it runs once. */
  const ids = new Map()
  openForm('Send an action', [first, about, holder, last], {
    label: 'Send',
    async send() {
      lastAction = type.value
      const action = { action_type: type.value, ...Object(parameters.read()) }
      const [botName, job] = [bot.value, { action, urgent: urgent.checked }]
      const key = JSON.stringify([botName, job])
      if (!ids.has(key)) ids.set(key, newJobId())
      await callApi(`bots/${botName}/jobs`, { ...job, job_id: ids.get(key) })
      const obstacle = live.bots.find((one) => one.name === botName)?.obstacle ?? ''
      return `Queued ${action.action_type} for ${botName}. ${obstacle}`
    },
  })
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
