const assert = require('node:assert/strict')
const { before, describe, test } = require('node:test')
const { sharedWorld, until } = require('./harness')

const CELL = 'fill ~-1 ~-1 ~-1 ~1 ~2 ~1 glass outline'

describe('survival', { concurrency: true }, () => {
  const world = sharedWorld()
  before(() => world.run('time set midnight'))

  const healths = (plot) => plot.packets('update_health').map(({ health }) => health)
  const died = (plot, how) => until(() => plot.bot.heard.includes(`${plot.bot.username} ${how}`))
  const nearby = (plot, name) =>
    until(() =>
      plot.bot.nearestEntity((e) => e.name === name && e.position.distanceTo(plot.origin) < 20),
    )

  test('a fall of eight blocks costs five health, and none into water', async (t) => {
    const plot = await world.plot(t, 'fill ~5 ~-3 ~ ~5 ~-1 ~ water', 'tp @s ~5 ~8 ~')
    await until(async () => (await plot.number('Pos[1]')) === 61)
    assert.deepEqual(healths(plot), [20])
    await plot.run('tp @s ~ ~8 ~')
    await until(() => healths(plot).length > 1)
    assert.equal(healths(plot)[1], 15)
    assert.equal(plot.packets('damage_event').length, 1)
  })

  test('lava sets fire and kills; the player drops all and respawns whole', async (t) => {
    const plot = await world.plot(
      t,
      CELL,
      'spawnpoint @s ~12 ~ ~',
      'give @s netherite_ingot',
      'setblock ~ ~ ~ lava',
    )
    await until(() =>
      plot
        .packets('entity_metadata')
        .some(({ metadata }) => metadata.some(({ key, value }) => key === 0 && value & 1)),
    )
    await died(plot, 'tried to swim in lava')
    assert.equal(plot.packets('death_combat_event').length, 1)
    await until(
      () => plot.bot.health === 20 && plot.bot.entity.position.distanceTo(plot.at(12, 0, 0)) < 1,
    )
    assert.equal(await plot.count('netherite_ingot'), 0)
    assert.equal(await plot.dropped('netherite_ingot'), 1)
    await until(() => plot.block(12, -1, 0)?.name === 'grass_block')
  })

  test('air runs out under water, then health does, and air comes back above it', async (t) => {
    const plot = await world.plot(t, CELL, 'fill ~ ~ ~ ~ ~1 ~ water')
    await until(() => plot.bot.oxygenLevel < 18)
    await until(() => healths(plot).length > 1)
    assert.equal(healths(plot)[1], 18)
    assert.ok((await plot.number('Air')) <= 0)
    await plot.run('tp @s ~5 ~ ~')
    await until(async () => (await plot.number('Air')) > 50)
  })

  test('a head inside a block suffocates', async (t) => {
    const plot = await world.plot(t, 'setblock ~ ~1 ~ stone')
    await until(() => healths(plot).length > 1)
    assert.equal(healths(plot)[1], 19)
  })

  test('hunger drains saturation and then food, and eating restores it', async (t) => {
    const plot = await world.plot(t, 'give @s bread 2', 'effect give @s hunger 2 255')
    await until(async () => (await plot.get('active_effects')) === undefined)
    await until(async () => (await plot.number('foodExhaustionLevel')) <= 4)
    assert.equal(await plot.number('foodLevel'), 13)
    await plot.act('use_item', { hand: 0, rotation: { x: 0, y: 0 } })
    await until(() => plot.bot.food === 18)
    assert.equal(await plot.count('bread'), 1)
    assert.equal(await plot.number('foodSaturationLevel'), 6)
  })

  test('a fed player heals, and armour softens a blow', async (t) => {
    const plot = await world.plot(
      t,
      'item replace entity @s armor.chest with iron_chestplate',
      'damage @s 2 cactus',
    )
    await until(() => healths(plot).length > 2 && plot.bot.health === 20)
    assert.equal(healths(plot)[1].toFixed(1), '18.4')
  })

  test('a zombie chases, hurts and knocks back', async (t) => {
    const plot = await world.plot(t, 'summon zombie ~5 ~ ~')
    const zombie = await nearby(plot, 'zombie')
    await until(() => healths(plot).length > 1)
    assert.equal(healths(plot)[1], 17.5)
    assert.equal(plot.packets('damage_event')[0].sourceCauseId, zombie.id + 1)
    await until(async () => (await plot.number('Pos[0]')) < plot.origin.x - 0.5)
  })

  test('a sword hits hard only when charged and in reach, and a cow drops beef', async (t) => {
    const plot = await world.plot(t, 'give @s iron_sword', 'summon cow ~6 ~ ~ {NoAI:1b}')
    const cow = await nearby(plot, 'cow')
    const health = () => plot.number('Health', 'entity @e[type=cow,distance=..9,limit=1]')
    const strike = async ({ hasty = false } = {}) => {
      await world.ticks(14)
      plot.atOnce(() => {
        if (hasty) plot.bot.swingArm()
        plot.bot.attack(cow)
      })
      await plot.dig(1, 0, -1, 0)
    }
    await strike()
    assert.equal(await health(), 10)
    await plot.moveTo(3, 0, 0)
    await strike()
    assert.equal(await health(), 4)
    await strike({ hasty: true })
    assert.equal((await health()).toFixed(1), '2.8')
    await strike()
    assert.equal(await plot.dropped('beef'), 1)
  })

  test('walking, stepping up and jumping are never corrected', async (t) => {
    const plot = await world.plot(
      t,
      'setblock ~ ~ ~2 stone_slab',
      'fill ~-1 ~ ~3 ~1 ~ ~9 stone',
      'fill ~-1 ~1 ~5 ~1 ~1 ~9 stone',
      'fill ~-1 ~2 ~9 ~1 ~4 ~9 stone',
    )
    plot.bot.received.length = 0
    plot.bot.setControlState('forward', true)
    await until(() => plot.bot.entity.position.z > plot.origin.z + 4.6)
    plot.bot.setControlState('jump', true)
    await until(async () => (await plot.number('Pos[2]')) > plot.origin.z + 8.6)
    assert.deepEqual(plot.packets('position'), [])
  })

  test('a move through a wall, or too far, is put back', async (t) => {
    const plot = await world.plot(t, 'fill ~1 ~ ~-1 ~1 ~2 ~1 stone')
    plot.bot.physicsEnabled = false
    for (const dx of [1, 2, -20]) {
      plot.bot.received.length = 0
      plot.bot._client.write('position', {
        ...plot.at(dx + 0.5, 0, 0.5),
        flags: { onGround: true },
      })
      await until(() => plot.packets('position').length > 0)
      assert.equal(await plot.number('Pos[0]'), plot.origin.x + 0.5)
    }
  })

  test('a player who hangs in the air is kicked, even one who then says nothing', async (t) => {
    const plot = await world.plot(t)
    plot.bot.physicsEnabled = false
    plot.bot._client.write('position', { ...plot.at(0.5, 2, 0.5), flags: { onGround: false } })
    plot.bot._client.write = () => {}
    assert.match(await until(() => plot.bot.kickedFor), /flying/)
  })

  test('a burst of short moves that adds up to too far is put back', async (t) => {
    const plot = await world.plot(t)
    plot.bot.physicsEnabled = false
    plot.bot.received.length = 0
    plot.atOnce(() => {
      for (let dx = 1; dx <= 30; dx++) {
        const step = { ...plot.at(dx + 0.5, 0, 0.5), flags: { onGround: true } }
        plot.bot._client.write('position', step)
      }
    })
    const [{ x }] = await until(() => plot.packets('position').length && plot.packets('position'))
    assert.ok(x < plot.origin.x + 25)
  })

  test('an empty stomach hurts, and a full one takes no food', async (t) => {
    const plot = await world.plot(t, 'give @s bread')
    await plot.act('use_item', { hand: 0, rotation: { x: 0, y: 0 } })
    await world.ticks(35)
    assert.equal(await plot.count('bread'), 1)
    await plot.run('effect give @s hunger infinite 255')
    await until(() => healths(plot).includes(19))
    assert.equal(await plot.number('foodLevel'), 0)
  })

  test('sprinting tires and walking does not', async (t) => {
    const plot = await world.plot(t)
    plot.bot.setControlState('forward', true)
    await until(async () => (await plot.number('Pos[2]')) > plot.origin.z + 3)
    assert.equal(await plot.number('foodExhaustionLevel'), 0)
    plot.bot.setControlState('sprint', true)
    await until(async () => (await plot.number('foodExhaustionLevel')) > 0.5)
  })

  test('fire, a cactus and the void each hurt', async (t) => {
    const plot = await world.plot(t, 'setblock ~ ~ ~ fire')
    const types = plot.bot.registry.loginPacket.dimensionCodec['minecraft:damage_type'].entries
    const hurtBy = (type) =>
      until(() =>
        plot
          .packets('damage_event')
          .some((hit) => types[hit.sourceTypeId].key === `minecraft:${type}`),
      )
    await hurtBy('in_fire')
    await plot.arrange('setblock ~ ~ ~ water')
    await until(async () => (await plot.number('Fire')) < 0)
    await plot.arrange('setblock ~ ~9 ~ cactus', 'tp @s ~ ~10 ~')
    await hurtBy('cactus')
    await plot.run('tp @s ~ -130 ~')
    await died(plot, 'fell out of the world')
  })

  test('a hurt animal runs, and one killed while burning drops cooked meat', async (t) => {
    const plot = await world.plot(
      t,
      'summon pig ~6 ~ ~',
      'damage @e[type=pig,distance=..9,limit=1] 1',
      'setblock ~-6 ~ ~ fire',
      'summon chicken ~-6 ~ ~ {NoAI:1b,Health:2f}',
    )
    const start = (await nearby(plot, 'pig')).position.clone()
    await until(async () => (await nearby(plot, 'pig')).position.distanceTo(start) > 1)
    await until(() =>
      plot
        .packets('entity_metadata')
        .some(({ metadata }) =>
          metadata.some(
            ({ value }) => value?.itemId === plot.bot.registry.itemsByName.cooked_chicken.id,
          ),
        ),
    )
  })

  test('using a piece of armour puts it on, and blows wear it', async (t) => {
    const plot = await world.plot(t, 'give @s iron_helmet')
    await plot.act('use_item', { hand: 0, rotation: { x: 0, y: 0 } })
    await plot.run('damage @s 8 cactus')
    assert.equal(await plot.get('Inventory[{Slot:103b}].components."minecraft:damage"'), '2')
  })

  test('a furnace takes 200 ticks for an item, and a stick gives only half of that', async (t) => {
    const load = (fuel) => `furnace{Items:[{Slot:0b,id:"raw_iron"},{Slot:1b,id:"${fuel}"}]}`
    const plot = await world.plot(t, `setblock ~3 ~ ~ ${load('stick')}`)
    const start = await world.gameTime()
    await plot.run(`setblock ~2 ~ ~ ${load('oak_planks')}`)
    await until(() => plot.is(2, 0, 0, 'furnace{Items:[{Slot:2b,id:"minecraft:iron_ingot"}]}'))
    assert.ok((await world.gameTime()) - start >= 200)
    assert.ok(await plot.is(3, 0, 0, 'furnace[lit=false]{Items:[{id:"minecraft:raw_iron"}]}'))
  })
})
