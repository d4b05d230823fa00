// The form that sends a bot an action.
import { ask } from './api.js'
import { field, openForm } from './dialogs.js'
import { h, patch } from './dom.js'
import { fieldsFor } from './schema-form.js'
import { actionFor, parametersFor, picked } from './spots.js'
import { choice } from './widgets.js'

/**
 * @import {Live} from './live.js'
 * @import {Schema} from './types.js'
 */

let lastAction = 'mine_by_type'

/**
 * @param {Live} live
 * @param {string} name
 */
export async function actionForm(live, name) {
  const page = location.hash
  /** @type {Record<string, Schema>} */
  const schemas = await ask('actions')
  if (location.hash !== page) return
  const [spot, names] = [picked, live.fleet?.bot_names ?? []]
  const bot = choice(names, names.find((one) => one.toLowerCase() === name.toLowerCase()) ?? '')
  const type = choice(Object.keys(schemas), spot ? actionFor(spot) : lastAction)
  const urgent = h('input', { type: 'checkbox' })
  const [about, holder] = [h('p', 'quiet'), h('div')]
  let parameters = fieldsFor({})
  const show = () => {
    parameters = fieldsFor(schemas[type.value], true, spot && parametersFor(spot, type.value))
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
      const [target, job] = [bot.value, { action, urgent: urgent.checked }]
      const key = JSON.stringify([target, job])
      if (!ids.has(key)) ids.set(key, newJobId())
      await ask(`bots/${target}/jobs`, { ...job, job_id: ids.get(key) })
      const obstacle = live.bots.find((one) => one.name === target)?.obstacle ?? ''
      return `Queued ${action.action_type} for ${target}. ${obstacle}`
    },
  })
}

function newJobId() {
  const bytes = [...crypto.getRandomValues(new Uint8Array(8))]
  return bytes.map((byte) => byte.toString(16).padStart(2, '0')).join('')
}
