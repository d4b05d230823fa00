const assert = require('node:assert/strict')
const { describe, test } = require('node:test')
const { sharedWorld, until } = require('./harness')

const SHIFT = 1
const at = (y) => `block ~2 ~${y} ~`

describe('containers', { concurrency: true }, () => {
  const world = sharedWorld()

  test('each opens the window of its kind', async (t) => {
    const plot = await world.plot(t)
    for (const [block, type, size] of [
      ['red_shulker_box', 'shulker_box', 27],
      ['ender_chest', 'generic_9x3', 27],
      ['hopper', 'hopper', 5],
      ['dispenser', 'generic_3x3', 9],
      ['dropper', 'generic_3x3', 9],
    ]) {
      await plot.arrange(`setblock ~2 ~ ~ ${block}`)
      const window = await plot.open(2, 0, 0)
      assert.deepEqual([window.type, window.inventoryStart], [`minecraft:${type}`, size])
    }
  })

  test('a shulker box keeps its contents when it is moved, and takes no other box', async (t) => {
    const plot = await world.plot(
      t,
      'setblock ~1 ~ ~ shulker_box{Items:[{Slot:3b,id:"coal",count:9}]}',
      'setblock ~1 ~ ~ air destroy',
    )
    await plot.run('tp @e[type=item,distance=..9] @s')
    await until(() => plot.bot.heldItem?.name === 'shulker_box')
    await plot.use(2, -1, 0)
    await plot.arrange('give @s blue_shulker_box')
    await plot.open(2, 0, 0)
    await plot.click(54, 0, SHIFT)
    assert.equal(await plot.get('Items', at(0)), '[{count: 9, Slot: 3b, id: "minecraft:coal"}]')
    assert.equal(await plot.count('coal'), 0)
  })

  test('a shulker box opens under a top slab, but not under a bottom one', async (t) => {
    const plot = await world.plot(t, 'setblock ~2 ~ ~ shulker_box', 'setblock ~2 ~1 ~ oak_slab')
    assert.equal(await plot.open(2, 0, 0), null)
    await plot.arrange('setblock ~2 ~1 ~ oak_slab[type=top]')
    assert.ok(await plot.open(2, 0, 0))
  })

  test("an ender chest holds each player's own items, through a death", async (t) => {
    const chests = ['setblock ~2 ~ ~ ender_chest', 'setblock ~-2 ~ ~ ender_chest']
    const [mine, theirs] = await Promise.all([world.plot(t, ...chests), world.plot(t, ...chests)])
    await mine.arrange('give @s coal 5')
    await mine.open(2, 0, 0)
    await mine.click(54, 0, SHIFT)
    assert.equal((await mine.open(-2, 0, 0)).slots[0].count, 5)
    assert.deepEqual((await theirs.open(2, 0, 0)).containerItems(), [])
    await mine.run('kill @s')
    await until(() => mine.packets('respawn').length)
    assert.match(await mine.get('EnderItems'), /count: 5/)
  })

  test('a hopper moves one item in eight ticks, and takes in what falls on it', async (t) => {
    const plot = await world.plot(
      t,
      'setblock ~2 ~ ~ barrel',
      'setblock ~2 ~1 ~ hopper',
      'summon item ~2 ~2 ~ {Item:{id:"coal",count:64}}',
    )
    const stored = async () => Number((await plot.get('Items', at(0))).match(/count: (\d+)/)?.[1])
    await until(async () => (await stored()) > 0)
    const [began, first] = [await world.gameTime(), await stored()]
    await until(async () => (await stored()) >= first + 4)
    const [last, ended] = [await stored(), await world.gameTime()]
    assert.ok(last - first <= Math.ceil((ended - began) / 8), `${last - first} moved`)
    assert.equal(await plot.dropped('coal'), 0)
  })
})
