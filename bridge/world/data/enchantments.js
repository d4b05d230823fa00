const { namesIn } = require('./registry')

/** A name's index is its id. */
const ENCHANTMENTS = namesIn('enchantment')
const MAX_LEVEL = 255

/** @param {Stack | null} stack @param {string} name @returns {number} 0 without it */
const levelOf = (stack, name) => stack?.enchantments?.[name] ?? 0

/**
 * In the form that stacks keep, and without what the game does not know.
 * @param {[name: string, level: number][]} levels @returns {Counts | undefined}
 */
function enchantmentsFrom(levels) {
  const known = levels
    .map(([name, level]) => /** @type {const} */ ([name.replace('minecraft:', ''), level]))
    .filter(([name, level]) => ENCHANTMENTS.includes(name) && level >= 1)
    .map(([name, level]) => [name, Math.min(MAX_LEVEL, Math.trunc(level))])
  return known.length > 0 ? Object.fromEntries(known.sort()) : undefined
}

module.exports = { ENCHANTMENTS, enchantmentsFrom, levelOf }
