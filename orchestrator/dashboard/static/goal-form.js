// The form that gives bots a goal.
import { callApi } from './api.js'
import { field, openForm } from './dialogs.js'
import { h } from './dom.js'
import { counted } from './format.js'
import { live } from './live.js'
import { fieldsFor } from './schema-form.js'

/** @param {string} name */
export function goalForm(name) {
  const { bot_names = [], models = [] } = live.fleet ?? {}
  const text = h('textarea', {
    required: true,
    maxlength: 4000,
    placeholder: 'obtain 3 iron_ingot',
  })
  const boxes = bot_names.map((value) =>
    h('input', { type: 'checkbox', value, checked: !name || value === name }),
  )
  const chips = boxes.map((box) => h('label', 'chip', box, box.value))
  const sharing = h('small', 'quiet', 'They share it. It replaces their current goals.')
  const suggestions = models.map((value) => h('option', { value }))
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
    h('fieldset', {}, h('legend', {}, 'Bots'), h('div', 'chips', chips), sharing),
    field('Model', model, 'One of the fleet file’s, or PROVIDER:MODEL.'),
    h('datalist', { id: 'models' }, suggestions),
    limits.element,
  ]
  openForm('Give a goal', fields, {
    label: 'Give the goal',
    async send() {
      const bots = boxes.filter((box) => box.checked).map((box) => box.value)
      if (!bots.length) throw new Error('Choose at least one bot.')
      const goal = { bots, goal: text.value, model: model.value.trim() || null }
      await callApi('goals', { ...goal, ...Object(limits.read()) })
      return `Gave the goal to ${bots.length > 3 ? counted(bots.length, 'bot') : bots.join(', ')}.`
    },
  })
}
