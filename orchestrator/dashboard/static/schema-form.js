// Form fields made from a JSON Schema. Values go out as typed, and the server judges them.
import { field } from './dialogs.js'
import { h } from './dom.js'
import { spaced } from './format.js'
import { button } from './widgets.js'

/**
 * @typedef {{type?: string, description?: string, default?: unknown, enum?: string[],
 *   minimum?: number, maximum?: number, maxLength?: number, required?: string[], items?: Schema,
 *   properties?: Record<string, Schema>}} Schema
 * @typedef {{element: HTMLElement, read: () => unknown}} Control what is left blank reads undefined
 */

/**
 * @param {Schema} schema of an object
 * @param {boolean} [isNeeded] false when the object as a whole may be left out
 * @param {Record<string, any>} [values] to start with
 * @returns {Control}
 */
export function fieldsFor({ properties = {}, required = [] }, isNeeded = true, values = {}) {
  const controls = Object.entries(properties).map(([name, schema]) => ({
    name,
    ...controlFor(name, schema, isNeeded && required.includes(name), values[name]),
  }))
  const elements = controls.map(({ element }) => element)
  return {
    element: h('div', 'fields', elements),
    read() {
      const given = controls
        .map(({ name, read }) => [name, read()])
        .filter(([, value]) => value !== undefined)
      return given.length ? Object.fromEntries(given) : undefined
    },
  }
}

/**
 * @param {string} name
 * @param {Schema} schema
 * @param {boolean} required
 * @param {any} value
 * @returns {Control}
 */
function controlFor(name, schema, required, value) {
  const label = name.length > 1 ? spaced(name).replace(/^./, (first) => first.toUpperCase()) : name
  // A list of plain values is typed as JSON.
  if (schema.properties || schema.items?.properties) {
    const { element, read } = schema.items
      ? listOf(schema.items, value)
      : fieldsFor(schema, required, value)
    const help = h('small', 'quiet', schema.description)
    return { element: h('fieldset', schema.type, h('legend', {}, label), element, help), read }
  }
  if (schema.type === 'boolean') {
    const box = h('input', { type: 'checkbox', checked: schema.default })
    return { element: field(label, box, schema.description), read: () => box.checked }
  }
  const input = inputFor(schema, required)
  if (value !== undefined) input.value = value
  const element = field(label, input, schema.description)
  element.classList.toggle('wide', (schema.maxLength ?? 0) > 100)
  const isJson = () => /^(object|array)$/.test(schema.type ?? '') && /^\s*[[{]/.test(input.value)
  return { element, read: () => (isJson() ? parsed(label, input.value) : input.value || undefined) }
}

/**
 * @param {string} label
 * @param {string} text
 */
function parsed(label, text) {
  try {
    return JSON.parse(text)
  } catch {
    throw new Error(`${label} should be JSON, such as {"torch": 64} or ["coal"].`)
  }
}

/**
 * @param {Schema} schema
 * @param {boolean} required
 */
function inputFor({ type, minimum: min, maximum: max, ...schema }, required) {
  const usual = schema.default === undefined ? '' : textOf(schema.default)
  if (schema.enum) {
    const options = schema.enum.map((value) =>
      h('option', { selected: textOf(value) === usual }, textOf(value)),
    )
    return h('select', { required }, !required && !usual && h('option'), options)
  }
  const placeholder = usual || (required ? '' : 'optional')
  if (type === 'integer' || type === 'number') {
    const step = type === 'number' && 'any'
    return h('input', { type: 'number', required, placeholder, min, max, step })
  }
  const text = { required, placeholder, maxlength: schema.maxLength }
  if ((schema.maxLength ?? Infinity) > 1000 && type === 'string') return h('textarea', text)
  return h('input', { ...text, autocomplete: 'off', autocapitalize: 'off' })
}

/** @param {unknown} value */
function textOf(value) {
  return typeof value === 'string' ? value : JSON.stringify(value)
}

/**
 * @param {Schema} schema of each entry
 * @param {Record<string, any>[]} [values] the entries to start with
 * @returns {Control}
 */
function listOf(schema, values = []) {
  /** @type {Set<Control>} */
  const entries = new Set()
  const add = button('Add', { class: 'small' })
  const element = h('div', {}, add)
  /** @param {Record<string, any>} [value] */
  const addEntry = (value) => {
    const entry = fieldsFor(schema, true, value)
    const remove = button('Remove', { class: 'small' })
    const row = h('div', 'listed', entry.element, remove)
    remove.onclick = () => {
      entries.delete(entry)
      row.remove()
      add.focus()
      add.dispatchEvent(new Event('input', { bubbles: true }))
    }
    entries.add(entry)
    add.before(row)
    row.querySelector('select')?.focus()
  }
  add.onclick = () => addEntry()
  for (const value of values) addEntry(value)
  return { element, read: () => [...entries].map(({ read }) => read()) }
}
