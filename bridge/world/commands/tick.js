const { translate } = require('../data/text')
const { tickingState } = require('../rules/time')
const { readDuration } = require('./clock')
const { CommandError, failure } = require('./reader')

const [SLOWEST_RATE, FASTEST_RATE] = [1, 10_000]
/** A reply waits no longer than these for the world, or the console's client would give up. */
const [STEPPING_MS, LIMIT_MS] = [25_000, 100]

/** @param {Game} game */
const status = ({ frozen }) => translate(`commands.tick.status.${frozen ? 'frozen' : 'running'}`)

/** @param {boolean} frozen @returns {Command} */
const freezing =
  (frozen) =>
  (reader, { game }) => {
    reader.end()
    Object.assign(game, { frozen, stepsLeft: 0 })
    game.broadcast('set_ticking_state', tickingState(game))
    return status(game)
  }

/** @type {Command} */
function query(reader, { game, reply }) {
  reader.end()
  const { rate, isLockstep, limit } = game.pacer
  const figures = [rate, game.averageTickMs, 1000 / rate].map((figure) => figure.toFixed(1))
  reply(status(game))
  reply(translate('commands.tick.query.rate.running', ...figures))
  if (isLockstep) reply('\nThe world is in lockstep, so the rate applies only while bots wait')
  if (limit < Infinity) reply(`\nIt stops at game time ${limit}, until "tick limit none"`)
}

/** @type {Command} */
function rate(reader, { game }) {
  const wanted = reader.number(SLOWEST_RATE, FASTEST_RATE)
  reader.end()
  game.pacer.setRate(wanted)
  game.broadcast('set_ticking_state', tickingState(game))
  return translate('commands.tick.rate.success', wanted.toFixed(1))
}

/** The game steps only a frozen world. One in lockstep stands still too. @type {Command} */
function step(reader, { game, replyWhen }) {
  if (reader.accept('stop')) {
    reader.end()
    if (game.stepsLeft === 0) throw failure('commands.tick.step.stop.fail')
    game.stepsLeft = 0
    return translate('commands.tick.step.stop.success')
  }
  const ticks = reader.more ? readDuration(reader) : 1
  reader.end()
  if (ticks < 1) throw failure('argument.time.tick_count_too_low', '1', String(ticks))
  if (!game.frozen && !game.pacer.isLockstep) throw failure('commands.tick.step.fail')
  game.stepsLeft = ticks
  game.broadcast('step_tick', { tick_steps: ticks })
  game.pacer.wake()
  if (game.pacer.isLockstep) replyWhen?.(() => game.stepsLeft === 0, STEPPING_MS)
  return translate('commands.tick.step.success', ticks)
}

/** Not the game's. It lets a trial's judge look at the same ticks in every run. @type {Command} */
function limit(reader, { game: { pacer }, reply, replyWhen }) {
  const gameTime = reader.accept('none') ? Infinity : reader.integer(0)
  reader.end()
  if (!pacer.isLockstep) throw new CommandError('A limit needs lockstep')
  pacer.setLimit(gameTime)
  if (gameTime === Infinity) return 'The world has no limit'
  const tell = () =>
    reply(`The world ${pacer.isAtLimit ? 'has stopped' : 'will stop'} at game time ${gameTime}`)
  return replyWhen ? replyWhen(() => pacer.isAtLimit, LIMIT_MS, tell) : tell()
}

/** Not the game's. Changes between lockstep and the rate that is set. @type {Command} */
function lockstep(reader, { game }) {
  const isOn = reader.choice('on', 'off') === 'on'
  reader.end()
  if (isOn && game.settings.latencyMs > 0) {
    throw new CommandError('Lockstep cannot run with latency. Start the world without latency_ms')
  }
  game.pacer.setLockstep(isOn)
  game.broadcast('set_ticking_state', tickingState(game))
  return `The world ${isOn ? 'is' : 'is not'} in lockstep`
}

/** @type {Record<string, Command>} */
const ACTIONS = {
  freeze: freezing(true),
  unfreeze: freezing(false),
  query,
  rate,
  step,
  limit,
  lockstep,
}

/** @type {Command} */
const tick = (reader, source) => ACTIONS[reader.choice(...Object.keys(ACTIONS))](reader, source)

module.exports = { tick }
