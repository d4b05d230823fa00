const assert = require('node:assert/strict')
const { describe, test } = require('node:test')
const { sharedWorld, until } = require('./harness')

/** Whether the server lets the bot stand `gap` from the west face of the block to its east. */
async function mayStand(plot, gap) {
  const { x, y, z } = plot.origin
  await plot.moveTo(0, 0, 0)
  plot.bot.physicsEnabled = false
  const before = plot.packets('position').length
  const position = { x: x + 1 - gap, y, z: z + 0.5, flags: { onGround: true } }
  plot.bot._client.write('position', position)
  await plot.dig(1, 0, -1, 0)
  plot.bot.physicsEnabled = true
  return plot.packets('position').length === before
}

/** How many whole windows the server sends in answer to a click with a stale state id. */
async function windowsAfterClick(plot, slot, mode = 0) {
  const before = plot.packets('window_items').length
  await plot.click(slot, 0, mode)
  await plot.settle()
  return plot.packets('window_items').length - before
}

for (const rules of ['vanilla', 'paper']) {
  const isPaper = rules === 'paper'

  describe(`the rules of ${rules}`, { concurrency: 3 }, () => {
    const world = sharedWorld({ rules })

    test('only Paper refuses a half-width of exactly 0.3, and only at a full block', async (t) => {
      const plot = await world.plot(t, 'setblock ~1 ~ ~ stone')
      assert.equal(await mayStand(plot, 0.3), !isPaper)
      assert.equal(await mayStand(plot, Math.fround(0.6) / 2), true)
      await plot.arrange('setblock ~1 ~ ~ stone_slab')
      assert.equal(await mayStand(plot, 0.3), true)
    })

    test('only Paper sends a second window for a craft or a cancelled click', async (t) => {
      const plot = await world.plot(t, 'give @s oak_log')
      for (const slot of [0, 36, 1]) assert.equal(await windowsAfterClick(plot, slot), 1)
      assert.equal(await windowsAfterClick(plot, 0, 1), isPaper ? 2 : 1)
      assert.equal(await plot.count('oak_planks'), 4)
      await plot.arrange('gamemode spectator @s')
      assert.equal(await windowsAfterClick(plot, 44, 1), isPaper ? 2 : 1)
    })
  })
}

describe('a Paper server behind a proxy', { concurrency: 3 }, () => {
  const world = sharedWorld({ rules: 'paper' })

  test("the login waits for the last word on the server's own resource pack", async () => {
    const bot = world.connect('slow', { answersPack: false })
    const { uuid } = await until(() =>
      bot.received.find(({ packet }) => packet === 'add_resource_pack'),
    )
    bot._client.write('resource_pack_receive', { uuid, result: 3 })
    await world.ticks(10)
    assert.equal(bot._client.state, 'configuration')
    bot._client.write('resource_pack_receive', { uuid, result: 2 })
    await until(() => bot.health > 0)
  })

  test('after a new configuration, a player keeps its things and must load again', async (t) => {
    const plot = await world.plot(t, 'give @s apple 3', 'setblock ~1 ~ ~ torch')
    const { id } = plot.bot.entity
    const began = await world.gameTime()
    await plot.run('reconfigure @s 0')
    await until(() => plot.bot.entity.id !== id && plot.packets('update_health').length > 1)
    const dig = { status: 0, location: plot.at(1, 0, 0), face: 1, sequence: 1 }
    plot.bot._client.write('block_dig', dig)
    plot.bot.chat('dug')
    await until(() => plot.bot.heard.some((line) => line.endsWith('dug')))
    // After 60 ticks, the game takes a player to have loaded.
    assert.ok((await plot.is(1, 0, 0, 'torch')) || (await world.gameTime()) - began >= 60)
    plot.bot._client.write('player_loaded', {})
    await plot.dig(0, 1, 0, 0)
    assert.ok(await plot.is(1, 0, 0, 'air'))
    assert.equal(await plot.count('apple'), 3)
  })

  test('a packet of play during configuration gets a kick', async (t) => {
    const plot = await world.plot(t)
    await plot.run('reconfigure @s 400')
    await until(() => plot.bot._client.state === 'configuration')
    plot.bot.swingArm()
    await until(() => plot.bot.kickedFor?.includes('packetError'))
  })

  test("chat comes in a plugin's format, and a muted player is told so", async (t) => {
    const plot = await world.plot(t)
    const { bot } = plot
    bot.chat('one')
    await until(() => bot.heard.includes(`[Member] ${bot.username}: one`))
    assert.deepEqual(plot.packets('player_chat'), [])
    await plot.run('mute @s')
    bot.chat('two')
    assert.match(await until(() => bot.heard.find((line) => line.endsWith('two'))), /muted/)
  })
})

for (const antiXray of [1, 2]) {
  describe(`anti-xray in engine mode ${antiXray}`, () => {
    const world = sharedWorld({ antiXray })

    test('buried blocks are disguised until a block within two steps is hit or removed', async (t) => {
      const plot = await world.plot(
        t,
        'fill ~7 ~-9 ~-3 ~8 ~-3 ~3 diamond_ore',
        'fill ~ ~-9 ~ ~ ~-1 ~ diamond_ore',
        'setblock ~3 ~1 ~ diamond_ore',
      )
      await plot.run('tp @s ~160 ~ ~')
      await until(() => !plot.block(0, 0, 0) && !plot.block(8, 0, 0))
      await plot.moveTo(0, 0, 0)
      await until(() => plot.block(8, 0, 0))
      const shown = (...cell) => plot.block(...cell).name
      const isTrue = (...cell) => shown(...cell) === 'diamond_ore'
      assert.ok(isTrue(0, -1, 0) && isTrue(3, 1, 0))
      // These lie on both sides of a chunk's border.
      const buried = [7, 8].flatMap((x) => [-3, -2, -1, 0, 1, 2, 3].map((z) => shown(x, -6, z)))
      const rock = [1, 2, 3, 4, 5].map((x) => shown(x, -20, 0))
      if (antiXray === 1) assert.deepEqual(new Set([...buried, ...rock]), new Set(['stone']))
      else assert.ok(new Set(buried).size > 2 && !rock.includes('stone'))

      await plot.dig(0, 0, -1, 0)
      assert.ok(isTrue(0, -2, 0) && isTrue(0, -3, 0))
      if (antiXray === 1) assert.equal(shown(0, -4, 0), 'stone')
      await plot.arrange('setblock ~7 ~-6 ~ air')
      assert.ok(isTrue(8, -6, 0) && isTrue(8, -6, 1) && isTrue(7, -6, 2))
      assert.equal(shown(5, -6, 0), 'stone')
    })
  })
}
