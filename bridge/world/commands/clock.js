const { translate } = require('../data/text')
const { timePacket } = require('../rules/time')

const DAY_TICKS = 24000
const NAMED_TIMES = new Map(
  Object.entries({ day: 1000, noon: 6000, night: 13000, midnight: 18000 }),
)

/** @param {Reader} reader */
function readDuration(reader) {
  return reader.argument(() => {
    const amount = reader.bareNumber('float', 0)
    return Math.round(amount * ({ d: DAY_TICKS, s: 20 }[reader.match(/^[dst]/)] ?? 1))
  })
}

/** @type {Command} */
function time(reader, { game }) {
  const action = reader.choice('set', 'add', 'query')
  if (action === 'query') {
    const clock = reader.choice('daytime', 'gametime', 'day')
    reader.end()
    /** @type {Record<string, number>} */
    const clocks = { daytime: game.dayTime % DAY_TICKS, day: Math.floor(game.dayTime / DAY_TICKS) }
    return translate('commands.time.query', clocks[clock] ?? game.gameTime)
  }
  const named =
    action === 'set' && NAMED_TIMES.has(reader.peekWord()) && NAMED_TIMES.get(reader.word())
  const ticks = named || readDuration(reader)
  reader.end()
  game.dayTime = action === 'set' ? ticks : game.dayTime + ticks
  game.broadcast('update_time', timePacket(game))
  return translate('commands.time.set', action === 'set' ? ticks : game.dayTime % DAY_TICKS)
}

module.exports = { readDuration, time }
