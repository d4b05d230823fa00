// Numbers, times and names as people read them.

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 })
const clock = new Intl.DateTimeFormat('en-GB', { timeStyle: 'medium' })
const day = new Intl.DateTimeFormat('en-GB', { day: 'numeric', month: 'short' })

/** @param {string} name such as `iron_ore` or `blockType` */
export function spaced(name) {
  return name.replace(/_|(?<=[a-z])(?=[A-Z])/g, ' ').toLowerCase()
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${compact.format(count)} ${noun}${count === 1 ? '' : 's'}`
}

/** @param {unknown[]} facts those that are empty or false are left out */
export function joinFacts(facts) {
  return facts.filter(Boolean).join(' · ')
}

/** @param {number} cost */
export function dollars(cost) {
  return `$${cost.toFixed(cost && cost < 0.1 ? 4 : 2)}`
}

/**
 * An unknown price is not a price of nothing.
 * @param {{cost: number, unpriced_calls: number}} spend
 */
export function costOf({ cost, unpriced_calls }) {
  if (!unpriced_calls) return dollars(cost)
  return cost ? `over ${dollars(cost)}` : 'unpriced'
}

/** @param {{input_tokens: number, output_tokens: number}} spend */
export function tokensOf(spend) {
  return counted(spend.input_tokens + spend.output_tokens, 'token')
}

/** @param {number} seconds */
export function duration(seconds) {
  const whole = Math.max(0, Math.floor(seconds))
  if (whole < 60) return `${whole} s`
  const minutes = Math.floor(whole / 60)
  if (minutes < 60) return `${minutes} min ${whole % 60} s`
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`
}

/** @param {Date | string} when */
export function formatTime(when) {
  const time = new Date(when)
  const isToday = time.toDateString() === new Date().toDateString()
  return isToday ? clock.format(time) : `${day.format(time)} ${clock.format(time)}`
}

/**
 * @param {string} time in ISO form
 * @param {number} now in milliseconds
 */
export function ago(time, now) {
  const minutes = Math.floor((now - Date.parse(time)) / 60_000)
  if (minutes < 1) return 'just now'
  if (minutes < 120) return `${minutes} min ago`
  const hours = Math.floor(minutes / 60)
  return hours < 48 ? `${hours} h ago` : `${Math.floor(hours / 24)} days ago`
}

/** @param {Api.Point} point */
export function coordinates({ x, y, z }) {
  return [x, y, z].map(Math.floor).join(', ')
}
