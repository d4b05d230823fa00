// Follows the server's tick rate, and reports it with the rate that the server really keeps.
const { TICK_MS, clock } = require('./clock')

const NORMAL_RATE = 1000 / TICK_MS
const MEASURING_MS = 3000
/** Smaller differences are noise. */
const NOTICEABLE = 0.1

/** @param {Session} session */
function followSpeed({ bot, channel, events }) {
  let isFrozen = false
  /** @type {{age: number, at: number} | undefined} */
  let since
  let told = { wanted: /** @type {number | 'max'} */ (1), actual: 1 }

  /** @param {number} measured */
  function report(measured) {
    const wanted = channel.pacing === 'lockstep' ? 'max' : clock.speed
    const actual = measured > clock.speed * (1 - NOTICEABLE) ? clock.speed : measured
    if (wanted === told.wanted && Math.abs(actual / told.actual - 1) < NOTICEABLE) return
    told = { wanted, actual }
    events.add('speed', {
      wanted,
      actual: actual < clock.speed ? Number(actual.toPrecision(2)) : null,
    })
  }

  clock.set({ speed: 1 })
  // A proxy's next server may be one that never sends its rate.
  bot._client.on('login', () => clock.set({ speed: 1 }))
  bot._client.on('set_ticking_state', ({ tick_rate, is_frozen }) => {
    if (tick_rate >= 1) clock.set({ speed: Number((tick_rate / NORMAL_RATE).toPrecision(6)) })
    isFrozen = is_frozen
    since = undefined
    report(clock.speed)
  })
  bot.on('time', () => {
    if (isFrozen || channel.pacing === 'lockstep') return
    const now = { age: bot.time.age, at: performance.now() }
    since ??= now
    if (now.at - since.at < MEASURING_MS) return
    if (now.age > since.age) report(((now.age - since.age) * TICK_MS) / (now.at - since.at))
    since = now
  })
}

module.exports = { followSpeed }
