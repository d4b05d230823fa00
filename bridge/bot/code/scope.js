// The names that a step's code sees. They are those of Voyager's bridge.
const { Movements, goals, pathfinder } = require('mineflayer-pathfinder')
const { Vec3 } = require('vec3')
const { timers } = require('../time/library-timers')
const { botFor } = require('./bot')

const COUNTED = ['craftItem', 'killMob', 'mineBlock', 'placeItem', 'smeltItem']
/** Names that models write, and the game's own. */
const ALIASES = {
  leather_cap: 'leather_helmet',
  leather_tunic: 'leather_chestplate',
  leather_pants: 'leather_leggings',
  lapis_lazuli_ore: 'lapis_ore',
}
const [DUSK, DAY] = [13_000, 24_000]

/** @type {WeakMap<object, object>} */
const dataByRegistry = new WeakMap()
/** @type {WeakMap<object, Movements>} */
const usualMovements = new WeakMap()

/** @param {CodeStep} step */
function scopeOf(step) {
  const bot = /** @type {any} */ (step.session.bot)
  if (!bot.pathfinder) {
    pathfinder(bot)
    // mineflayer's `chat` event, which the bridge itself does without.
    bot.addChatPattern('chat', /^<(\w+)> (.*)$/s, { deprecated: true })
    step.session.chat.on('reformatted', (from, text) => bot.emit('chat', from, text))
  }
  bot.pathfinder.setMovements(freshMovements(bot))
  step.atEnd(() => {
    bot.pathfinder.setGoal(null)
    bot.stopDigging()
    bot.clearControlStates()
    if (bot.usingHeldItem) bot.deactivateItem()
    bot.physicsEnabled = true
  })
  let time = bot.time.timeOfDay ?? 0
  return {
    bot: botFor(step),
    mcData: dataOf(bot.registry),
    Vec3,
    Movements,
    pathfinder,
    ...goals,
    ...Object.fromEntries(COUNTED.map((name) => [`_${name}FailCount`, 0])),
    ...timersOf(step),
    require,
    /** The next full thousand of the day's ticks. The night passes twice as fast. */
    getNextTime() {
      time = (Math.floor(time / 1000) + (time < DUSK ? 1 : 2)) * 1000
      time = time < DAY ? time : 0
      return time
    },
  }
}

/**
 * A copy, since code may change it, and building one takes longer than the rest of an empty step.
 * @param {import('mineflayer').Bot} bot
 */
function freshMovements(bot) {
  const usual = usualMovements.get(bot) ?? new Movements(bot)
  usualMovements.set(bot, usual)
  const copy = Object.assign(Object.create(Movements.prototype), usual)
  for (const [name, value] of Object.entries(usual)) {
    if (value instanceof Set) copy[name] = new Set(value)
    else if (Array.isArray(value)) copy[name] = [...value]
  }
  copy.entityIntersections = {}
  return copy
}

/** @param {any} registry */
function dataOf(registry) {
  /** @param {Record<string, unknown>} table */
  const withAliases = (table) => {
    const known = Object.entries(ALIASES).filter(([, name]) => name in table)
    return { ...table, ...Object.fromEntries(known.map(([alias, name]) => [alias, table[name]])) }
  }
  const data = dataByRegistry.get(registry) ?? {
    ...registry,
    itemsByName: withAliases(registry.itemsByName),
    blocksByName: withAliases(registry.blocksByName),
  }
  dataByRegistry.set(registry, data)
  return data
}

/** @param {CodeStep} step */
function timersOf(step) {
  /** @param {Function} start */
  const owned =
    (start) =>
    (/** @type {unknown[]} */ ...values) => {
      step.signal.throwIfAborted()
      const timer = start(...values)
      step.atEnd(() => timer.clear())
      return timer
    }
  return { ...timers, setTimeout: owned(timers.setTimeout), setInterval: owned(timers.setInterval) }
}

module.exports = { scopeOf }
