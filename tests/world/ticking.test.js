const assert = require('node:assert/strict')
const { describe, test } = require('node:test')
const { sharedWorld, until } = require('./harness')

describe('the tick rate', () => {
  const world = sharedWorld()

  test('is announced to players, also to those who join later', async () => {
    const early = await world.join('early')
    assert.equal(await world.run('tick rate 40'), 'Set the target tick rate to 40.0 per second')
    const late = await world.join('late')
    for (const { received } of [early, late]) {
      await until(
        () => received.findLast((one) => one.packet === 'set_ticking_state').tick_rate === 40,
      )
    }
    assert.match(await world.run('tick query'), /Target tick rate: 40\.0/)
    assert.match(await world.run('tick rate 0.5'), /must not be less than 1/)
    assert.match(await world.run('tick rate 10001'), /must not be more than 10000/)
  })

  test('a step needs a frozen world, and takes exactly its ticks', async () => {
    assert.match(await world.run('tick step 5'), /must be frozen first/)
    assert.match(await world.run('tick limit 5'), /needs lockstep/)
    await world.run('tick freeze')
    const before = await world.gameTime()
    await world.run('tick step 1s')
    await until(async () => (await world.gameTime()) >= before + 20)
    assert.match(await world.run('tick step stop'), /No tick step in progress/)
    assert.equal(await world.gameTime(), before + 20)
  })
})

describe('lockstep', () => {
  const world = sharedWorld({ speed: 'max', generator: 'hills', seed: 3 })

  async function loot() {
    await world.run('regenerate')
    for (let cow = 0; cow < 8; cow++) await world.run('summon cow 0 100 0')
    await world.run('tick step 100')
    await world.run('kill @e[type=cow]')
    await world.run('tick step 20')
    return world.run('execute as @e[type=item] run data get entity @s Pos')
  }

  test('all chance comes from the seed', async () => {
    const first = await loot()
    assert.match(first, /has the following/)
    assert.equal(await loot(), first)
    assert.equal(await world.gameTime(), 120)
  })

  test('a client that does not speak the channel can join, and holds nothing up', async () => {
    const bot = world.connect('plain')
    await until(async () => (await world.run('list')).includes('plain'))
    const before = await world.gameTime()
    await world.run('tick step 50')
    assert.equal(await world.gameTime(), before + 50)
    await until(() => bot.health > 0 && bot.blockAt(bot.entity.position))
    bot.quit()
  })
})
