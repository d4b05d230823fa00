const { StartError } = require('./log')
const { GENERATORS } = require('./terrain/generators')

const DEFAULTS = {
  host: '127.0.0.1',
  port: 0,
  rconPort: 0,
  directory: null,
  generator: 'flat',
  save: null,
  seed: 0,
  viewDistance: 4,
  spawnProtection: 0,
  connectionThrottleMs: 0,
  latencyMs: 0,
  speed: 1,
  rules: 'vanilla',
  antiXray: null,
  itemMergeRadius: 0.5,
}

/** @typedef {[expected: string, test: (value: any) => boolean]} Check */

/** @param {number} least @param {number} most @returns {Check} */
const whole = (least, most) => [
  `a whole number from ${least} to ${most}`,
  (value) => Number.isInteger(value) && value >= least && value <= most,
]

/** @param {unknown} value */
const isText = (value) => typeof value === 'string' && value !== ''

/** @type {Record<keyof Settings, Check>} */
const CHECKS = {
  host: ['an address', isText],
  port: whole(0, 65535),
  rconPort: whole(0, 65535),
  rconPassword: ['a password that is not empty', isText],
  directory: ['a path or null', (value) => value === null || isText(value)],
  generator: [
    Object.keys(GENERATORS)
      .join(', ')
      .replace(/, (?=\w+$)/, ' or '),
    (value) => Object.hasOwn(GENERATORS, value),
  ],
  save: ['a path or null', (value) => value === null || isText(value)],
  seed: ['a whole number', Number.isInteger],
  viewDistance: whole(2, 32),
  spawnProtection: whole(0, 30_000_000),
  connectionThrottleMs: ['0 or more', (value) => Number.isFinite(value) && value >= 0],
  latencyMs: whole(0, 2000),
  speed: ['0.05 to 500, or max', (value) => value === 'max' || (value >= 0.05 && value <= 500)],
  rules: ['vanilla or paper', (value) => ['vanilla', 'paper'].includes(value)],
  itemMergeRadius: ['0 to 4', (value) => Number.isFinite(value) && value >= 0 && value <= 4],
  antiXray: ['0, 1, 2 or null', (value) => [0, 1, 2, null].includes(value)],
}

/** @param {string} line @returns {Settings} */
function parseSettings(line) {
  let settings
  try {
    settings = { ...DEFAULTS, ...JSON.parse(line) }
  } catch {
    throw new StartError('The first line of input must be the settings, as JSON.')
  }
  for (const [key, [expected, test]] of Object.entries(CHECKS)) {
    if (!test(settings[key])) throw new StartError(`The setting ${key} must be ${expected}.`)
  }
  return settings
}

module.exports = { parseSettings }
