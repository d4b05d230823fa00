// What each `data-command` does with its `data-subject`.
import { ask } from './api.js'
import { field, openDialog, openForm, toast } from './dialogs.js'
import { h, patch } from './dom.js'
import { fieldsFor } from './schema-form.js'
import { counted, dollars, moment } from './words.js'

/**
 * @import {Live} from './live.js'
 * @import {Schema} from './types.js'
 */

let lastAction = 'mine_by_type'

/** @type {Record<string, (live: Live, subject: string) => Promise<void> | void>} */
export const commands = { act, goal, cancel, stop, call }

/**
 * @param {Live} live
 * @param {string} name
 */
async function act(live, name) {
  /** @type {Record<string, Schema>} */
  const schemas = await ask('actions')
  const bot = choice(live.fleet?.bot_names ?? [], name)
  const type = choice(Object.keys(schemas), lastAction)
  const urgent = h('input', { type: 'checkbox' })
  const [about, holder] = [h('p', 'quiet'), h('div')]
  let parameters = fieldsFor({})
  const show = () => {
    parameters = fieldsFor(schemas[type.value])
    patch(about, schemas[type.value].description)
    holder.replaceChildren(parameters.element)
  }
  type.onchange = show
  type.autofocus = Boolean(name)
  show()
  const first = h('div', 'fields', field('Bot', bot), field('Action', type))
  const last = field('Urgent', urgent, 'Run next, ahead of the queued jobs.')
  openForm('Send an action', [first, about, holder, last], {
    label: 'Send',
    async send() {
      lastAction = type.value
      const action = { action_type: type.value, ...Object(parameters.read()) }
      await ask(`bots/${bot.value}/jobs`, { action, urgent: urgent.checked })
      const obstacle = live.bots.find((one) => one.name === bot.value)?.obstacle ?? ''
      return `Queued ${type.value} for ${bot.value}. ${obstacle}`
    },
  })
}

/**
 * @param {Live} live
 * @param {string} name
 */
function goal(live, name) {
  const { bot_names = [], models = [] } = live.fleet ?? {}
  const text = h('textarea', {
    required: true,
    maxlength: 4000,
    placeholder: 'obtain 3 iron_ingot',
  })
  const boxes = bot_names.map((value) =>
    h('input', { type: 'checkbox', value, checked: !name || value === name }),
  )
  const team = h(
    'div',
    'chips',
    boxes.map((box) => h('label', 'chip', box, box.value)),
  )
  const model = h('input', {
    list: 'models',
    placeholder: 'as in the fleet file',
    autocomplete: 'off',
  })
  const limits = fieldsFor({
    properties: {
      maxTurns: { type: 'integer', minimum: 1, description: 'Decisions of each bot.' },
      maxCost: { type: 'number', minimum: 0, description: 'US dollars, for all together.' },
    },
  })
  const forms = 'Without a model: "obtain 3 iron_ingot", or "store 16 coal in the chest at 0 64 6".'
  const fields = [
    field('Goal', text, forms),
    h(
      'fieldset',
      {},
      h('legend', {}, 'Bots'),
      team,
      h('small', 'quiet', 'They share it, and drop any other goal.'),
    ),
    field('Model', model, 'One of the fleet file’s, or PROVIDER:MODEL.'),
    h(
      'datalist',
      { id: 'models' },
      models.map((value) => h('option', { value })),
    ),
    limits.element,
  ]
  openForm('Give a goal', fields, {
    label: 'Give the goal',
    async send() {
      const bots = boxes.filter((box) => box.checked).map((box) => box.value)
      if (!bots.length) throw new Error('Choose at least one bot.')
      await ask('goals', {
        bots,
        goal: text.value,
        model: model.value.trim() || null,
        ...Object(limits.read()),
      })
      return `Gave the goal to ${bots.length > 3 ? counted(bots.length, 'bot') : bots.join(', ')}.`
    },
  })
}

/**
 * @param {Live} _
 * @param {string} id
 */
async function cancel(_, id) {
  const { status, action } = await ask(`jobs/${id}/cancel`, {})
  const hadEnded = status !== 'cancelled' && status !== 'running'
  toast(hadEnded ? `${action} had already ended.` : `Cancelled ${action}.`)
}

/**
 * @param {Live} _
 * @param {string} name
 */
function stop(_, name) {
  const warning = `This ends the goal and the running job of ${name || 'every bot'}, and clears the queue. The fleet stays up.`
  openForm(name ? `Stop ${name}?` : 'Stop everything?', [h('p', {}, warning)], {
    label: 'Stop',
    kind: 'danger solid',
    async send() {
      const { cancelled } = await ask('stop', name ? { bots: [name] } : {})
      return `Stopped ${name || 'every bot'}, and cancelled ${counted(cancelled.length, 'job')}.`
    },
  })
}

/**
 * @param {Live} _
 * @param {string} id
 */
async function call(_, id) {
  const { prompt, reply, reasoning, error, cost, ...facts } = await ask(
    `calls/${encodeURIComponent(id)}`,
  )
  const about = [
    facts.model,
    moment(new Date(facts.time)),
    `${facts.seconds.toFixed(1)} s`,
    `${facts.input_tokens} tokens in, ${facts.output_tokens} out`,
    cost === null ? 'unpriced' : dollars(cost),
  ]
  /** @type {(title: string, text: string, open?: boolean) => HTMLElement | ''} */
  const part = (title, text, open = true) =>
    text && h('details', { open }, h('summary', {}, title), h('pre', {}, text))
  const asked = h(
    'div',
    {},
    part('System prompt', prompt.system, false),
    part('Prompt', prompt.user),
  )
  const answered = h(
    'div',
    {},
    part('Reasoning', reasoning),
    part('Reply', reply),
    part('Error', error),
  )
  const body = h(
    'div',
    {},
    h('p', 'quiet', about.join(' · ')),
    h('div', 'exchange', asked, answered),
  )
  openDialog(`${facts.bot}’s ${facts.purpose} prompt`, body, 'broad')
}

/**
 * @param {string[]} values
 * @param {string} chosen
 */
function choice(values, chosen) {
  return h(
    'select',
    { required: true },
    values.map((value) => h('option', { selected: value === chosen }, value)),
  )
}
