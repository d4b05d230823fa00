// The form that gives bots a goal.
import { ask } from './api.js'
import { field, openForm } from './dialogs.js'
import { h } from './dom.js'
import { fieldsFor } from './schema-form.js'
import { counted } from './words.js'

/** @import {Live} from './live.js' */

/**
 * @param {Live} live
 * @param {string} name
 */
export function goalForm(live, name) {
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
      h('small', 'quiet', 'They share it. It replaces their current goals.'),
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
