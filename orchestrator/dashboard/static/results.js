// How a job's result reads, in the memory and in the history.
import { h } from './dom.js'

const MAX_VALUE_LENGTH = 60

/**
 * Much as it is typed: `mine_by_type block_type=iron_ore count=5`.
 * @param {Api.Result} result
 */
export function taskOf({ action, parameters: { intention, ...parameters } }) {
  const pairs = Object.entries(parameters).map(([name, value]) => {
    const text = brief(value, ',')
    return `${name}=${text.length > MAX_VALUE_LENGTH ? `${text.slice(0, MAX_VALUE_LENGTH - 1)}…` : text}`
  })
  return [action, ...pairs].join(' ')
}

/**
 * Its message, its advice and why it was sent.
 * @param {Api.Result} result
 * @param {'div' | 'span'} [tag] of the message
 */
export function explanationOf({ message, code, suggestion, warnings, parameters }, tag = 'div') {
  const advice = [suggestion, ...(warnings ?? [])].filter(Boolean).join(' ')
  return [
    h(tag, {}, message, code && h('code', 'quiet', ` ${code}`)),
    advice && h('div', 'quiet', advice),
    parameters?.intention && h('div', 'quiet intention', parameters.intention),
  ]
}

/**
 * One line, which opens into all of it.
 * @param {Api.Result} result
 */
export function dataOf({ data }) {
  const pairs = Object.entries(data ?? {}).map(([name, value]) => [name, brief(value)])
  if (!pairs.length) return null
  const line = pairs.map((pair) => pair.join(': ')).join(' · ')
  const table = pairs.flatMap(([name, text]) => [h('dt', {}, name), h('dd', {}, text)])
  return h('details', 'data', h('summary', 'quiet', h('span', {}, line)), h('dl', {}, table))
}

/**
 * Every key and every value.
 * @param {unknown} value
 * @returns {string[]}
 */
export function wordsIn(value) {
  if (value === null || value === undefined) return []
  if (typeof value !== 'object') return [String(value)]
  return (Array.isArray(value) ? value : Object.entries(value)).flatMap(wordsIn)
}

/**
 * @param {any} value
 * @param {string} [comma] between the parts of a position
 * @returns {string}
 */
function brief(value, comma = ', ') {
  if (typeof value === 'number') return String(Math.round(value * 100) / 100)
  if (!value || typeof value !== 'object') return String(value ?? 'none')
  if (/^x,(y,)?z$/.test(Object.keys(value).sort().join())) {
    const axes = ['x', 'y', 'z'].filter((axis) => axis in value)
    return axes.map((axis) => brief(value[axis])).join(comma)
  }
  /** @param {unknown} inner */
  const nested = (inner) =>
    inner && typeof inner === 'object' ? `(${brief(inner)})` : brief(inner)
  const parts = Array.isArray(value)
    ? value.map(nested)
    : Object.entries(value).map(([name, inner]) => `${name} ${nested(inner)}`)
  return parts.join(', ') || 'none'
}
