// Compiles a step, and finds the line of its source that an error came from.
const vm = require('node:vm')
const { guarded } = require('./guards')

const FILE = 'minefleet-step'
const LINE_END = /\r\n|[\n\r\u2028\u2029]/
const LONGEST_TEXT = 4000

/** Most steps bring the programs of the step before. */
let latest = { programs: '', guarded: '' }

/**
 * The code is nested in the programs, and they in the scope, so each may reuse an outer name.
 * @param {Wire.RunCodeRequest} source
 * @param {Record<string, unknown>} scope
 * @returns {Promise<unknown>}
 */
function runSource({ code, programs }, scope) {
  if (latest.programs !== programs) {
    latest = { programs, guarded: checked(programs, 'programs') }
  }
  const checkedCode = checked(code, 'code')
  const body = `return (async () => {${latest.guarded}\n;await (async () => {${checkedCode}\n})()})()`
  return vm.compileFunction(body, Object.keys(scope), { filename: FILE })(...Object.values(scope))
}

/**
 * @param {Wire.RunCodeRequest} source
 * @param {any} error whatever was thrown
 * @returns {Omit<Wire.CodeFault, 'overdue'>} `line` counts within the code
 */
function blame({ code, programs }, error) {
  const lines = { programs: programs.split(LINE_END), code: code.split(LINE_END) }
  const frames = String(error?.stack).matchAll(new RegExp(`${FILE}:(\\d+):`, 'g'))
  /** @type {{part: 'code' | 'programs', line: number}[]} innermost first */
  const places = error?.misspelledAt
    ? [error.misspelledAt]
    : [...frames].map(([, at]) => {
        const line = Number(at) - lines.programs.length
        return line > 0 ? { part: 'code', line } : { part: 'programs', line: Number(at) }
      })
  const own = places.find(({ part }) => part === 'code')
  const told = [...new Set([places[0], own])].flatMap((place) => {
    const text = place && lines[place.part][place.line - 1]?.trim().slice(0, 200)
    return place && text ? [`at line ${place.line} of the ${place.part}: ${text}`] : []
  })
  const text = [describe(error).slice(0, LONGEST_TEXT), ...told].join('\n').toWellFormed()
  return { text, line: own?.line ?? null }
}

/**
 * @param {string} source
 * @param {'code' | 'programs'} part
 */
function checked(source, part) {
  try {
    return guarded(source)
  } catch (error) {
    const { message, loc } = /** @type {any} */ (error)
    const misspelledAt = { part, line: loc?.line ?? 1 }
    throw Object.assign(new SyntaxError(message.replace(/ \(\d+:\d+\)$/, '')), { misspelledAt })
  }
}

/** @param {unknown} error */
function describe(error) {
  if (error instanceof Error) return `${error.name}: ${error.message}`
  return typeof error === 'string' ? error : require('node:util').inspect(error)
}

module.exports = { blame, runSource }
