const assert = require('node:assert/strict')
const { before, describe, test } = require('node:test')
const { sharedWorld, until } = require('./harness')

describe('random ticks', { concurrency: true }, () => {
  const world = sharedWorld()
  before(async () => {
    await world.run('gamerule doDaylightCycle false')
    await world.run('gamerule randomTickSpeed 400')
  })
  const becomes = (plot, x, y, z, block) => until(() => plot.is(x, y, z, block))

  test('water within four blocks wets farmland, and bare dry farmland turns to dirt', async (t) => {
    const plot = await world.plot(
      t,
      'setblock ~1 ~-1 ~ water',
      'fill ~5 ~-1 ~ ~6 ~-1 ~ farmland[moisture=1]',
    )
    await becomes(plot, 5, -1, 0, 'farmland[moisture=7]')
    await until(async () => !(await plot.is(6, -1, 0, 'farmland')))
  })

  test('a crop ripens under the sky or by a torch, and not in dim light', async (t) => {
    const plot = await world.plot(
      t,
      'fill ~2 ~-5 ~ ~10 ~-4 ~ air',
      'setblock ~2 ~-5 ~ torch',
      'setblock ~2 ~-3 ~ stone',
      'setblock ~1 ~-6 ~1 water',
      ...['~2 ~-1 ~', '~3 ~-6 ~', '~8 ~-6 ~'].flatMap((soil) => [
        `setblock ${soil} farmland[moisture=7]`,
        `execute positioned ${soil} run setblock ~ ~1 ~ wheat[age=6]`,
      ]),
    )
    await becomes(plot, 2, 0, 0, 'wheat[age=7]')
    await becomes(plot, 3, -5, 0, 'wheat[age=7]')
    assert.ok(await plot.is(8, -5, 0, 'wheat[age=6]'))
  })

  test('a stem bears one pumpkin, and lets go when it is taken', async (t) => {
    const plot = await world.plot(
      t,
      'fill ~3 ~ ~-1 ~5 ~ ~1 glass',
      // Farmland under glass would turn to dirt before the stem is set.
      'fill ~3 ~ ~ ~4 ~ ~ air',
      'setblock ~5 ~-1 ~ water',
      'setblock ~4 ~-1 ~ farmland[moisture=7]',
      'setblock ~4 ~ ~ pumpkin_stem[age=7]',
    )
    await becomes(plot, 4, 0, 0, 'attached_pumpkin_stem[facing=west]')
    assert.ok(await plot.is(3, 0, 0, 'pumpkin'))
    await plot.run('setblock ~3 ~ ~ glass')
    assert.ok(await plot.is(4, 0, 0, 'pumpkin_stem[age=7]'))
  })

  test('cane grows to three blocks', async (t) => {
    const plot = await world.plot(
      t,
      'setblock ~3 ~-1 ~ water',
      'setblock ~2 ~ ~ sugar_cane[age=15]',
    )
    await becomes(plot, 2, 1, 0, 'sugar_cane')
    await plot.run('setblock ~2 ~1 ~ sugar_cane[age=15]')
    await becomes(plot, 2, 2, 0, 'sugar_cane')
    await plot.run('setblock ~2 ~2 ~ sugar_cane[age=15]')
    await world.ticks(60)
    assert.ok(await plot.is(2, 3, 0, 'air'))
  })

  test('a sapling becomes a tree, whose leaves decay when the trunk is gone', async (t) => {
    const plot = await world.plot(
      t,
      'setblock ~6 ~ ~ birch_sapling[stage=1]',
      'setblock ~-4 ~2 ~ oak_leaves[persistent=true]',
    )
    await becomes(plot, 6, 4, 0, 'birch_log')
    const leaves = () =>
      plot.bot.findBlocks({ matching: ({ name }) => name === 'birch_leaves', count: 99 }).length
    const crown = await until(leaves)
    await world.ticks(40)
    assert.equal(leaves(), crown)
    await plot.run('fill ~6 ~ ~ ~6 ~8 ~ air replace birch_log')
    await until(() => leaves() === 0)
    assert.ok(await plot.is(-4, 2, 0, 'oak_leaves'))
  })

  test('grass spreads to open dirt, and dies under stone', async (t) => {
    const plot = await world.plot(t, 'setblock ~2 ~-1 ~ dirt', 'setblock ~4 ~ ~ stone')
    await becomes(plot, 2, -1, 0, 'grass_block')
    await becomes(plot, 4, -1, 0, 'dirt')
  })
})

describe('working the land', { concurrency: true }, () => {
  const world = sharedWorld()
  before(() => world.run('gamerule randomTickSpeed 0'))

  test('a fall tramples farmland and its crop, and a step does not', async (t) => {
    const plot = await world.plot(t, 'fill ~2 ~-1 ~ ~4 ~-1 ~ farmland', 'fill ~2 ~ ~ ~4 ~ ~ wheat')
    await plot.moveTo(2, 0, 0)
    assert.ok(await plot.is(2, 0, 0, 'wheat'))
    await plot.run('tp @s ~4 ~3 ~')
    await until(() => plot.is(4, -1, 0, 'dirt'))
    assert.ok(await plot.is(4, 0, 0, 'air'))
    await until(async () => (await plot.number('Pos[1]')) === 64)
  })

  test('bone meal ripens a crop, and is not spent on a ripe one', async (t) => {
    const plot = await world.plot(
      t,
      'setblock ~2 ~-1 ~ farmland',
      'setblock ~2 ~ ~ carrots[age=5]',
      'give @s bone_meal 5',
    )
    await plot.use(2, 0, 0)
    await plot.use(2, 0, 0)
    assert.ok(await plot.is(2, 0, 0, 'carrots[age=7]'))
    assert.equal(await plot.count('bone_meal'), 4)
  })

  for (const [item, block, result] of [
    ['iron_axe', 'spruce_log[axis=x]', 'stripped_spruce_log[axis=x]'],
    ['iron_shovel', 'podzol', 'dirt_path'],
    ['iron_hoe', 'coarse_dirt', 'dirt'],
    ['shears', 'pumpkin', 'carved_pumpkin'],
  ]) {
    test(`${item} makes ${result}, and wears`, async (t) => {
      const plot = await world.plot(t, `setblock ~2 ~ ~ ${block}`, `give @s ${item}`)
      await plot.use(2, 0, 0)
      assert.ok(await plot.is(2, 0, 0, result))
      assert.equal(await plot.count(`${item}[damage=1]`), 1)
    })
  }

  test('a lever stays down, and a button comes back', async (t) => {
    const plot = await world.plot(
      t,
      'setblock ~2 ~ ~ lever[face=floor]',
      'setblock ~2 ~ ~1 stone_button[face=floor]',
    )
    await plot.use(2, 0, 0)
    await plot.use(2, 0, 1)
    assert.equal(plot.block(2, 0, 1).getProperties().powered, true)
    await until(() => plot.is(2, 0, 1, 'stone_button[powered=false]'))
    assert.ok(await plot.is(2, 0, 0, 'lever[powered=true]'))
  })

  test('concrete powder sets beside water and when it falls in, but not on top of it', async (t) => {
    const plot = await world.plot(
      t,
      'setblock ~3 ~-1 ~ water',
      'setblock ~4 ~-1 ~ red_concrete_powder',
      'setblock ~2 ~ ~ red_concrete_powder',
      'setblock ~3 ~3 ~ blue_concrete_powder',
    )
    await until(() => plot.is(3, -1, 0, 'blue_concrete'))
    assert.ok(await plot.is(4, -1, 0, 'red_concrete'))
    assert.ok(await plot.is(2, 0, 0, 'red_concrete_powder'))
  })

  test('a berry bush gives berries to a click, and pricks one who walks in it', async (t) => {
    const plot = await world.plot(t, 'setblock ~ ~ ~-2 sweet_berry_bush[age=3]')
    await plot.use(0, 0, -2)
    assert.ok(await plot.is(0, 0, -2, 'sweet_berry_bush[age=1]'))
    await plot.bot.lookAt(plot.at(0.5, 1.6, -9), true)
    plot.bot.setControlState('forward', true)
    await until(() => plot.packets('damage_event').length > 0)
    await until(
      async () => (await plot.count('sweet_berries')) + (await plot.dropped('sweet_berries')),
    )
  })

  test('powder snow freezes, but not through leather', async (t) => {
    const snow = 'fill ~ ~ ~ ~ ~1 ~ powder_snow'
    const boots = 'item replace entity @s armor.feet with leather_boots'
    const [warm, cold] = [await world.plot(t, boots, snow), await world.plot(t, snow)]
    await until(() => cold.packets('damage_event').length > 0)
    assert.equal(await cold.number('TicksFrozen'), 140)
    assert.equal(warm.packets('damage_event').length, 0)
  })
})

describe('enchantments', { concurrency: true }, () => {
  const world = sharedWorld()
  const tool = (name, levels) => `give @s ${name}[enchantments={levels:{${levels}}}]`

  test('Efficiency V on diamond breaks sandstone at a touch', async (t) => {
    const plot = await world.plot(t, 'setblock ~2 ~ ~ sandstone', 'give @s diamond_pickaxe')
    await plot.dig(0, 2, 0, 0)
    assert.ok(await plot.is(2, 0, 0, 'sandstone'))
    assert.match(await plot.run('enchant @s efficiency 5'), /^Applied/)
    await plot.dig(0, 2, 0, 0)
    assert.ok(await plot.is(2, 0, 0, 'air'))
    assert.match(await plot.get('SelectedItem'), /"minecraft:efficiency": 5/)
  })

  test('Silk Touch keeps the block, and Unbreaking spares the tool', async (t) => {
    const levels = 'silk_touch:1,efficiency:20,"minecraft:unbreaking":3'
    const plot = await world.plot(t, tool('iron_pickaxe', levels))
    for (let dug = 0; dug < 30; dug++) {
      await plot.run('setblock ~4 ~ ~ diamond_ore')
      await plot.dig(0, 4, 0, 0)
    }
    assert.ok(await plot.dropped('diamond_ore'))
    assert.equal(await plot.dropped('diamond'), 0)
    const damage = (await plot.get('SelectedItem')).match(/damage": (\d+)/)?.[1] ?? 0
    assert.ok(damage < 25)
  })

  test('Fortune III makes all gravel flint', async (t) => {
    const plot = await world.plot(t, tool('iron_shovel', 'fortune:3,efficiency:9'))
    for (let dug = 0; dug < 8; dug++) {
      await plot.run('setblock ~4 ~ ~ gravel')
      await plot.dig(0, 4, 0, 0)
    }
    assert.ok(await plot.dropped('flint'))
    assert.equal(await plot.dropped('gravel'), 0)
  })

  test('a wrong enchantment is refused by name', async (t) => {
    const plot = await world.plot(t, 'give @s stick')
    assert.match(await plot.run(tool('iron_axe', 'speed:1')), /speed is no enchantment/)
    assert.match(await plot.run('enchant @s fortune'), /Stick cannot support/)
    assert.match(await plot.run('enchant @s fortune 4'), /maximum level of 3/)
  })
})
