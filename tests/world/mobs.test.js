const assert = require('node:assert/strict')
const { before, describe, test } = require('node:test')
const { World, sharedWorld, until } = require('./harness')

const wounds = (plot) =>
  plot.packets('damage_event').filter(({ entityId }) => entityId === plot.bot.entity.id)
const SOUTH = 'tp @s ~ ~ ~ 0 0'

describe('monsters', { concurrency: true }, () => {
  const world = sharedWorld()
  before(async () => {
    for (const command of ['time set midnight', 'difficulty normal']) await world.run(command)
  })

  test('a zombie goes round a fence', async (t) => {
    const plot = await world.plot(t, 'fill ~-3 ~ ~2 ~3 ~ ~2 oak_fence', 'summon zombie ~ ~ ~4 {}')
    await until(() => wounds(plot).length > 0)
    assert.equal(plot.packets('update_health').find(({ health }) => health < 20).health, 17)
  })

  test('a skeleton shoots from afar', async (t) => {
    const plot = await world.plot(t, 'summon skeleton ~ ~ ~8 {}')
    const [{ sourceCauseId, sourceDirectId }] = await until(() => wounds(plot)[0] && wounds(plot))
    const skeleton = await plot.nearby('skeleton')
    assert.equal(sourceCauseId, skeleton.id + 1)
    assert.notEqual(sourceDirectId, sourceCauseId)
    assert.equal(skeleton.heldItem.name, 'bow')
    assert.ok(skeleton.position.distanceTo(plot.origin) > 4)
  })

  test('a creeper blows a hole, and hurts and throws the player', async (t) => {
    const plot = await world.plot(t, 'effect give @s resistance 60 2', 'summon creeper ~ ~ ~4 {}')
    const blast = await until(() => plot.packets('explosion')[0])
    assert.ok(blast.playerKnockback.z < -0.2)
    assert.equal(wounds(plot).length, 1)
    assert.ok(await plot.is(0, -1, 3, 'air'))
    assert.equal(await plot.entities('type=creeper'), 0)
  })

  test("a creeper's fuse goes out when the player is gone", async (t) => {
    const plot = await world.plot(t, 'summon creeper ~ ~ ~2 {}')
    const creeper = await plot.nearby('creeper')
    await until(() => creeper.metadata[16] === 1)
    await plot.run('tp @s ~ ~ ~-20')
    await until(() => creeper.metadata[16] === -1)
    await world.ticks(40)
    assert.deepEqual(plot.packets('explosion'), [])
  })

  test('a spider climbs to a player on a tower', async (t) => {
    const plot = await world.plot(
      t,
      'fill ~ ~ ~ ~ ~4 ~ stone',
      'tp @s ~ ~5 ~',
      'summon spider ~ ~ ~6',
    )
    await until(() => wounds(plot).length > 0)
  })

  test('a raised shield stops blows from the front, and not from behind', async (t) => {
    const plot = await world.plot(
      t,
      SOUTH,
      'item replace entity @s weapon.offhand with shield',
      'summon zombie ~ ~ ~2 {NoAI:1b,Tags:["front"]}',
      'summon zombie ~ ~ ~-2 {NoAI:1b,Tags:["back"]}',
    )
    await plot.useItem(1)
    await world.ticks(6)
    await plot.run('damage @s 5 mob_attack by @n[tag=front]')
    assert.equal(await plot.number('Health'), 20)
    assert.equal(await plot.count('shield[damage=6]'), 1)
    await plot.run('damage @s 5 mob_attack by @n[tag=back]')
    assert.ok((await plot.number('Health')) < 17)
  })

  test('a drawn bow spends an arrow, which hurts', async (t) => {
    const plot = await world.plot(
      t,
      SOUTH,
      'give @s bow',
      'give @s arrow 2',
      'summon zombie ~ ~ ~5 {NoAI:1b}',
    )
    await plot.useItem()
    await world.ticks(21)
    plot.bot.deactivateItem()
    await until(async () => (await plot.number('Health', 'entity @n[type=zombie]')) < 15)
    assert.equal(await plot.count('arrow'), 1)
  })
})

describe('daylight', { concurrency: true }, () => {
  const world = sharedWorld()
  before(() => world.run('time set noon'))

  test('a skeleton burns under the sky, and not under a roof', async (t) => {
    const plot = await world.plot(
      t,
      'setblock ~4 ~3 ~ stone',
      'summon skeleton ~4 ~ ~ {NoAI:1b,Tags:["shaded"]}',
      'summon skeleton ~8 ~ ~ {NoAI:1b,Tags:["open"]}',
    )
    await until(async () => (await plot.number('Health', 'entity @n[tag=open]')) < 17)
    assert.equal(await plot.number('Health', 'entity @n[tag=shaded]'), 20)
  })

  test('a spider is calm until it is struck', async (t) => {
    const plot = await world.plot(t, 'summon spider ~3 ~ ~')
    await world.ticks(40)
    assert.equal(wounds(plot).length, 0)
    await plot.run('damage @n[type=spider] 1 player_attack by @s')
    const spider = await plot.nearby('spider')
    await until(() => spider.metadata[15] === 4 || wounds(plot).length > 0)
  })
})

describe('animals', { concurrency: true }, () => {
  const world = sharedWorld()
  const PEN = 'fill ~-2 ~-1 ~-2 ~2 ~3 ~2 glass outline'

  test('two fed cows have one calf, and will not eat again for a while', async (t) => {
    const plot = await world.plot(
      t,
      PEN,
      'give @s wheat 5',
      'summon cow ~1 ~ ~',
      'summon cow ~-1 ~ ~',
    )
    const cows = await until(() => {
      const seen = Object.values(plot.bot.entities).filter(({ name }) => name === 'cow')
      return seen.length === 2 && seen
    })
    for (const cow of cows) await plot.useMob(cow)
    await until(async () => (await plot.entities('type=cow')) === 3)
    await plot.useMob(cows[0])
    assert.equal(await plot.count('wheat'), 3)
    await until(() => plot.bot.nearestEntity((e) => e.name === 'cow' && e.metadata[16] === true))
  })

  test('shears take wool of its colour from a sheep, once', async (t) => {
    const plot = await world.plot(t, 'give @s shears', 'summon sheep ~2.5 ~ ~ {NoAI:1b,Color:14b}')
    const sheep = await plot.nearby('sheep')
    await plot.useMob(sheep)
    await plot.useMob(sheep)
    assert.equal(await plot.count('shears[damage=1]'), 1)
    assert.ok((await plot.dropped('red_wool')) + (await plot.count('red_wool')) > 0)
    await until(() => sheep.metadata[17] === 0x10 + 14)
  })

  test('a cow gives milk, and a calf gives neither milk nor beef', async (t) => {
    const plot = await world.plot(t, 'give @s bucket', 'summon cow ~2 ~ ~ {NoAI:1b,Age:-9000}')
    await plot.useMob(await plot.nearby('cow'))
    await plot.arrange('kill @n[type=cow]', 'summon cow ~1 ~ ~ {NoAI:1b}')
    assert.equal((await plot.count('milk_bucket')) + (await plot.dropped('beef')), 0)
    await until(() => plot.bot.nearestEntity((e) => e.name === 'cow' && !e.metadata[16]))
    await plot.useMob(await plot.nearby('cow'))
    assert.equal(await plot.count('milk_bucket'), 1)
  })

  test('a chicken lays an egg when its time comes', async (t) => {
    const plot = await world.plot(t, 'summon chicken ~9 ~ ~ {EggLayTime:5}')
    await until(() => plot.dropped('egg'))
    assert.ok((await plot.number('EggLayTime', 'entity @n[type=chicken]')) > 5000)
  })
})

test('a bed sets the respawn point, and ends a safe night', async (t) => {
  const world = await new World().start()
  t.after(() => world.stop())
  const plot = await world.plot(
    t,
    'setblock ~2 ~ ~ red_bed[part=foot,facing=south]',
    'setblock ~2 ~ ~1 red_bed[part=head,facing=south]',
  )
  const told = (text) => until(() => plot.bot.heard.some((line) => line.includes(text)))
  await plot.use(2, 0, 0)
  await told('You can sleep only at night')
  await plot.arrange('time set midnight', 'summon creeper ~8 ~ ~ {NoAI:1b}')
  await plot.use(2, 0, 0)
  await told('there are monsters nearby')
  await plot.arrange('tp @n[type=creeper] ~12 ~ ~', 'tick rate 100')
  await plot.use(2, 0, 0)
  await until(async () => (await world.run('time query day')) === 'The time is 1')
  await until(() => plot.is(2, 0, 0, 'red_bed[occupied=false]'))

  const respawnsAt = async (place) => {
    const lives = plot.packets('respawn').length
    await plot.arrange('tp @s ~-15 ~ ~', 'kill @s')
    await until(() => plot.packets('respawn').length > lives)
    await until(() => plot.bot.entity.position.xzDistanceTo(place) < 3)
  }
  await respawnsAt(plot.at(2, 0, 1))
  await plot.arrange('setblock ~2 ~ ~ air')
  await respawnsAt({ x: 0, z: 0 })
})

test('monsters spawn only when the rule is on, in the dark, away from players, up to a limit', async (t) => {
  const world = await new World().start({ viewDistance: 3 })
  t.after(() => world.stop())
  const plot = await world.plot(t, 'gamemode creative @s', 'gamerule doDaylightCycle false')
  const { bot } = plot
  const monsters = () => Object.values(bot.entities).filter(({ type }) => type === 'hostile')
  const distances = []
  bot.on('entitySpawn', ({ position }) => distances.push(position.distanceTo(bot.entity.position)))
  await until(() => Object.keys(bot.world.async.columns).length === 49)
  await world.run('tick lockstep on')
  const step = () => world.run('tick step 300').then(plot.settle.bind(plot))
  const count = async (...commands) => {
    await plot.arrange(...commands)
    await step()
    return monsters().length
  }
  assert.equal(await count('time set midnight'), 0)
  assert.equal(await count('time set noon', 'gamerule doMobSpawning true'), 0)
  const lamps = [-56, -48, -40, -32, -24, -16, -8, 0, 8, 16, 24, 32, 40, 48, 55].map(
    (z) => `fill ~-56 ~-1 ~${z} ~55 ~-1 ~${z} LAMP`,
  )
  const laid = (block) => lamps.map((command) => command.replace('LAMP', block))
  assert.equal(await count(...laid('glowstone'), 'time set midnight'), 0)
  const limit = Math.floor((70 * 49) / 289)
  const crowd = await count(...laid('stone'))
  assert.ok(crowd >= limit && crowd < limit + 4, `${crowd} monsters`)
  assert.ok(Math.min(...distances) > 24)
  assert.equal(await count('difficulty peaceful'), 0)
})

describe('a rabbit', { concurrency: true }, () => {
  const world = sharedWorld()
  const distance = (plot, rabbit) => rabbit.position.distanceTo(plot.bot.entity.position)

  test('hops away from a player', async (t) => {
    const plot = await world.plot(t, 'summon rabbit ~ ~ ~3')
    const rabbit = await plot.nearby('rabbit')
    await until(() => rabbit.position.y > plot.origin.y + 0.3)
    await until(() => distance(plot, rabbit) > 8)
  })

  test('comes to one who holds a carrot', async (t) => {
    const plot = await world.plot(t, 'give @s carrot', 'summon rabbit ~ ~ ~6')
    const rabbit = await plot.nearby('rabbit')
    await until(() => distance(plot, rabbit) < 3.5)
  })
})
