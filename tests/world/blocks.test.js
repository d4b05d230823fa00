const assert = require('node:assert/strict')
const { describe, test } = require('node:test')
const { sharedWorld, until } = require('./harness')

const [START, CANCEL, FINISH] = [0, 1, 2]
const SOUTH = 3

describe('digging and building', { concurrency: true }, () => {
  const world = sharedWorld({ spawnProtection: 4 })

  /** Claims to be done at once, so the server breaks the block at its own time. Gives the ticks taken. */
  async function mine(plot, x, y, z) {
    const start = await world.gameTime()
    await plot.atOnce(() => Promise.all([START, FINISH].map((status) => plot.dig(status, x, y, z))))
    await until(async () => (await plot.is(x, y, z, 'air')) || plot.is(x, y, z, 'water'))
    return (await world.gameTime()) - start
  }

  test('ore dug with the right tool drops, wears the tool and is picked up', async (t) => {
    const plot = await world.plot(t, 'setblock ~3 ~ ~ iron_ore', 'give @s iron_pickaxe')
    await mine(plot, 3, 0, 0)
    await until(() =>
      Object.values(plot.bot.entities).some(
        (e) =>
          e.name === 'item' &&
          e.getDroppedItem()?.name === 'raw_iron' &&
          e.position.distanceTo(plot.origin) < 9,
      ),
    )
    await until(() => plot.entities('type=item,nbt={OnGround:1b}'))
    await plot.run('tp @s @e[type=item,distance=..9,limit=1]')
    await until(async () => (await plot.count('raw_iron')) === 1)
    assert.equal(await plot.get('SelectedItem.components."minecraft:damage"'), '1')
    assert.equal(await plot.entities('type=item'), 0)
  })

  test('finishing early does not hurry a dig, and too weak a tool gets nothing and can break', async (t) => {
    const plot = await world.plot(
      t,
      'setblock ~3 ~ ~ iron_ore',
      'give @s golden_pickaxe[damage=31]',
    )
    assert.ok((await mine(plot, 3, 0, 0)) >= 24)
    assert.equal(await plot.entities('type=item'), 0)
    assert.equal(await plot.count('golden_pickaxe'), 0)
  })

  test('digging under water takes five times as long', async (t) => {
    const plot = await world.plot(t, 'fill ~-1 ~-1 ~-1 ~1 ~2 ~1 dirt', 'fill ~ ~ ~ ~ ~1 ~ water')
    assert.ok((await mine(plot, 1, 0, 0)) >= 74)
  })

  test('a dig that is cancelled, out of reach or of bedrock changes nothing', async (t) => {
    const plot = await world.plot(
      t,
      'setblock ~6 ~1 ~ slime_block',
      'setblock ~2 ~ ~ bedrock',
      'setblock ~5 ~1 ~1 slime_block',
    )
    for (const status of [START, CANCEL, FINISH]) await plot.dig(status, 1, -1, 0)
    for (const status of [START, FINISH]) await plot.dig(status, 2, 0, 0)
    await plot.dig(START, 6, 1, 0)
    await plot.dig(START, 5, 1, 1)
    await world.ticks(25)
    assert.ok(await plot.is(1, -1, 0, 'grass_block'))
    assert.ok(await plot.is(2, 0, 0, 'bedrock'))
    assert.ok(await plot.is(6, 1, 0, 'slime_block'))
    assert.ok(await plot.is(5, 1, 1, 'air'))
  })

  test('adventure mode refuses with the old block and an acknowledgement', async (t) => {
    const plot = await world.plot(
      t,
      'setblock ~1 ~ ~ slime_block',
      'gamemode adventure @s',
      'give @s dirt',
    )
    plot.bot.received.length = 0
    await plot.dig(START, 1, 0, 0)
    assert.deepEqual(
      plot.packets('block_change').map(({ type }) => type),
      [plot.bot.registry.blocksByName.slime_block.defaultState],
    )
    await plot.use(2, -1, 0)
    assert.equal(await plot.count('dirt'), 1)
  })

  test('spawn protection stops all but operators', async (t) => {
    const plot = await world.plot(t)
    plot.origin.set(4, 64, 0)
    await plot.moveTo(2, 0, 0)
    await plot.arrange('fill ~ ~ ~ ~1 ~ ~ slime_block')
    await plot.dig(START, 0, 0, 0)
    await plot.dig(START, 1, 0, 0)
    assert.deepEqual([await plot.is(0, 0, 0, 'air'), await plot.is(1, 0, 0, 'air')], [false, true])
    await plot.run('op @s')
    await plot.dig(START, 0, 0, 0)
    assert.ok(await plot.is(0, 0, 0, 'air'))
  })

  test('drops fall, merge, burn in lava, and stay out of a full inventory', async (t) => {
    const coal = '{Item:{id:"coal",count:3}}'
    const plot = await world.plot(
      t,
      'give @s dirt 2304',
      'setblock ~5 ~-1 ~ lava',
      `summon item ~5 ~1 ~ ${coal}`,
      `summon item ~1 ~2 ~ ${coal}`,
      `summon item ~1 ~2 ~ ${coal}`,
    )
    await until(async () => (await plot.entities('nbt={OnGround:1b,Item:{count:6}}')) === 1)
    await until(async () => (await plot.dropped('coal')) === 1)
    assert.equal(await plot.count('coal'), 0)
  })

  test('a thrown item cannot be picked up for 40 ticks', async (t) => {
    const plot = await world.plot(t, 'fill ~-1 ~-1 ~-1 ~1 ~2 ~1 glass outline', 'give @s coal')
    const start = await world.gameTime()
    await plot.click(36, 0, 4)
    await until(async () => (await plot.count('coal')) === 1)
    assert.ok((await world.gameTime()) - start >= 39)
  })

  test('a block needs something to be placed against, and nobody in the way', async (t) => {
    const plot = await world.plot(t, 'give @s oak_log 3', 'setblock ~2 ~ ~ stone')
    await plot.use(0, -1, 0)
    await plot.use(0, 3, 2)
    assert.equal(await plot.count('oak_log'), 3)
    await plot.use(2, 0, 0, SOUTH)
    assert.ok(await plot.is(2, 0, 1, 'oak_log[axis=z]'))
    assert.equal(await plot.count('oak_log'), 2)
  })

  test('seeds need farmland, and items become their own kinds of block', async (t) => {
    const plot = await world.plot(t, 'setblock ~2 ~ ~2 stone')
    const useWith = async (item, ...where) => {
      await plot.run(`item replace entity @s weapon.mainhand with ${item}`)
      await plot.use(...where)
    }
    await useWith('wheat_seeds', 2, -1, 0)
    assert.ok(await plot.is(2, 0, 0, 'air'))
    await useWith('wooden_hoe', 2, -1, 0)
    await useWith('wheat_seeds', 2, -1, 0)
    await useWith('redstone', -2, -1, 0)
    await useWith('torch', 2, 0, 2, SOUTH)
    await useWith('red_bed', 0, -1, 2)
    assert.ok(await plot.is(2, 0, 0, 'wheat'))
    assert.ok(await plot.is(-2, 0, 0, 'redstone_wire'))
    assert.ok(await plot.is(2, 0, 3, 'wall_torch[facing=south]'))
    assert.ok(await plot.is(0, 0, 3, 'red_bed[part=head]'))
    await plot.run('setblock ~2 ~ ~2 air')
    assert.equal(await plot.dropped('torch'), 1)
  })

  test('both halves of a door open together, and drop one door', async (t) => {
    const plot = await world.plot(t, 'give @s oak_door')
    await plot.use(0, -1, 3)
    await plot.use(0, 1, 3)
    assert.ok(await plot.is(0, 0, 3, 'oak_door[half=lower,open=true]'))
    assert.ok(await plot.is(0, 1, 3, 'oak_door[half=upper,open=true]'))
    await plot.run('setblock ~ ~1 ~3 air destroy')
    assert.ok(await plot.is(0, 0, 3, 'air'))
    assert.equal(await plot.entities('nbt={Item:{id:"minecraft:oak_door",count:1}}'), 1)
  })

  test('sand falls and stacks, and breaks on a torch', async (t) => {
    const plot = await world.plot(
      t,
      'fill ~3 ~3 ~ ~3 ~4 ~ sand',
      'setblock ~6 ~ ~ torch',
      'setblock ~6 ~3 ~ gravel',
    )
    await until(() => plot.is(3, 1, 0, 'sand'))
    assert.ok(await plot.is(3, 0, 0, 'sand'))
    await until(() => plot.dropped('gravel'))
  })

  test('water runs seven blocks, hardens lava and dries up without its source', async (t) => {
    const plot = await world.plot(
      t,
      'fill ~-4 ~-1 ~3 ~6 ~-1 ~3 air',
      'setblock ~-5 ~-1 ~3 lava',
      'setblock ~-4 ~-1 ~3 water',
    )
    await until(() => plot.is(3, -1, 3, 'water[level=7]'))
    await world.ticks(6)
    assert.ok(await plot.is(4, -1, 3, 'air'))
    assert.ok(await plot.is(-5, -1, 3, 'obsidian'))
    await plot.run('setblock ~-4 ~-1 ~3 stone')
    await until(() => plot.is(3, -1, 3, 'air'))
  })

  test('a bucket takes up a source and pours it out', async (t) => {
    const plot = await world.plot(t, 'setblock ~ ~-1 ~2 water', 'give @s bucket')
    const useBucket = () => plot.act('use_item', { hand: 0, rotation: { x: 0, y: 45 } })
    await useBucket()
    assert.ok(await plot.is(0, -1, 2, 'air'))
    assert.equal(await plot.count('water_bucket'), 1)
    await useBucket()
    assert.ok(await plot.is(0, -1, 2, 'water'))
  })

  test('each ore wants its tier, and blocks drop what they do in the game', async (t) => {
    const plot = await world.plot(t, 'effect give @s haste infinite 255')
    for (const [block, tool, drop] of [
      ['stone', 'air', null],
      ['stone', 'wooden_pickaxe', 'cobblestone'],
      ['iron_ore', 'wooden_pickaxe', null],
      ['deepslate_iron_ore', 'stone_pickaxe', 'raw_iron'],
      ['diamond_ore', 'stone_pickaxe', null],
      ['diamond_ore', 'iron_pickaxe', 'diamond'],
      ['obsidian', 'iron_pickaxe', null],
      ['obsidian', 'diamond_pickaxe', 'obsidian'],
      ['grass_block', 'air', 'dirt'],
      ['oak_log', 'air', 'oak_log'],
      ['glass', 'iron_pickaxe', null],
      ['oak_leaves', 'shears', 'oak_leaves'],
    ]) {
      await plot.run(`item replace entity @s weapon with ${tool}`)
      await plot.run(`setblock ~5 ~ ~ ${block}`)
      await mine(plot, 5, 0, 0)
      const found = await plot.get('Item.id', 'entity @e[type=item,distance=..9,limit=1]')
      assert.equal(found, drop ? `"minecraft:${drop}"` : undefined, `${block} by ${tool}`)
      await plot.run('kill @e[type=item,distance=..9]')
    }
  })

  test('a drop cannot be picked up for 10 ticks, and only what fits is taken', async (t) => {
    const plot = await world.plot(t, 'fill ~-1 ~-1 ~-1 ~1 ~2 ~1 glass outline', 'give @s dirt 2240')
    await plot.arrange('give @s clay_ball 63', 'setblock ~ ~ ~1 clay')
    await plot.run('fill ~-1 ~ ~2 ~1 ~2 ~2 glass')
    const start = await world.gameTime()
    await plot.run('setblock ~ ~ ~1 air destroy')
    await until(async () => (await plot.count('clay_ball')) === 64)
    assert.ok((await world.gameTime()) - start >= 10)
    assert.equal(await plot.entities('nbt={Item:{id:"minecraft:clay_ball",count:3}}'), 1)
  })

  test('an iron door stays shut, and a gate and a trapdoor open', async (t) => {
    const blocks = ['iron_door', 'oak_fence_gate', 'oak_trapdoor']
    const plot = await world.plot(t, ...blocks.map((name, x) => `setblock ~${x} ~ ~2 ${name}`))
    for (const [x, name] of blocks.entries()) {
      await plot.use(x, 0, 2)
      assert.ok(await plot.is(x, 0, 2, `${name}[open=${name !== 'iron_door'}]`), name)
    }
  })

  test('fences, panes and walls link up, and let go again', async (t) => {
    const plot = await world.plot(
      t,
      'fill ~-1 ~ ~2 ~1 ~ ~2 oak_fence',
      'setblock ~2 ~ ~2 stone',
      'fill ~3 ~ ~2 ~4 ~ ~2 glass_pane',
      'setblock ~5 ~ ~2 cobblestone_wall',
    )
    assert.ok(await plot.is(1, 0, 2, 'oak_fence[west=true,east=true,north=false]'))
    assert.ok(await plot.is(4, 0, 2, 'glass_pane[west=true,east=true]'))
    assert.ok(await plot.is(5, 0, 2, 'cobblestone_wall[west=low,east=none,up=true]'))
    await plot.run('setblock ~2 ~ ~2 air')
    assert.ok(await plot.is(1, 0, 2, 'oak_fence[east=false]'))
  })

  test('only a sneaking player builds against a block that takes the click', async (t) => {
    const plot = await world.plot(t, 'setblock ~2 ~ ~ hopper', 'give @s dirt')
    await plot.use(2, 0, 0)
    assert.ok(await plot.is(2, 1, 0, 'air'))
    // mineflayer's own sneak control sends only `player_input`, which 1.21.4 does not act on.
    const sneak = { entityId: plot.bot.entity.id, actionId: 'start_sneaking', jumpBoost: 0 }
    plot.bot._client.write('entity_action', sneak)
    await plot.use(2, 0, 0)
    assert.ok(await plot.is(2, 1, 0, 'dirt'))
  })

  test('running water carries a drop away, and a cactus destroys one', async (t) => {
    const plot = await world.plot(
      t,
      'fill ~-4 ~-1 ~4 ~6 ~-1 ~4 air',
      'setblock ~-4 ~-1 ~4 water',
      'summon item ~-3 ~-1 ~4 {Item:{id:"coal"}}',
      'setblock ~ ~-1 ~-4 sand',
      'setblock ~ ~ ~-4 cactus',
      'summon item ~ ~1 ~-4 {Item:{id:"apple"}}',
    )
    const coal = 'entity @e[nbt={Item:{id:"minecraft:coal"}},distance=..20,limit=1]'
    await until(async () => (await plot.number('Pos[0]', coal)) > plot.origin.x)
    await until(async () => (await plot.dropped('apple')) === 0)
  })

  test('lava runs three blocks, and water turns its flow to cobblestone', async (t) => {
    const plot = await world.plot(t, 'fill ~ ~-1 ~4 ~6 ~-1 ~4 air', 'setblock ~ ~-1 ~4 lava')
    await until(() => plot.is(3, -1, 4, 'lava[level=6]'))
    await plot.run('setblock ~4 ~-1 ~4 water')
    assert.ok(await plot.is(3, -1, 4, 'cobblestone'))
  })
})
