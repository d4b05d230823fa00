const assert = require('node:assert/strict')
const { describe, test } = require('node:test')
const { sharedWorld } = require('./harness')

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
