const assert = require('node:assert/strict')
const { describe, test } = require('node:test')
const { sharedWorld, until } = require('./harness')

const LATENCY_MS = 400

describe('latency', () => {
  const world = sharedWorld({ latencyMs: LATENCY_MS })

  test('an answer takes at least the round trip, and packets keep their order', async (t) => {
    const plot = await world.plot(t)
    const sent = performance.now()
    await plot.dig(1, 1, -1, 0)
    // A timer may fire a millisecond early.
    assert.ok(performance.now() - sent >= LATENCY_MS - 5)
    const numbers = ['1', '2', '3', '4', '5', '6']
    for (const number of numbers) plot.bot.chat(`line ${number}`)
    const lines = () => plot.bot.heard.flatMap((line) => line.match(/line (\d)/)?.[1] ?? [])
    await until(() => lines().length === numbers.length)
    assert.deepEqual(lines(), numbers)
  })

  test('the reason for a kick still arrives, and a player who quits is gone', async () => {
    const [kicked, leaver] = await Promise.all([world.join('kicked'), world.join('leaver')])
    await world.run('kick kicked Goodbye')
    await until(() => kicked.kickedFor?.includes('Goodbye'))
    leaver._client.socket.destroy()
    await until(async () => !(await world.run('list')).includes('leaver'))
  })
})
