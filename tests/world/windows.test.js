const assert = require('node:assert/strict')
const { describe, test } = require('node:test')
const { sharedWorld, until } = require('./harness')

const [PICK_UP, SHIFT, HOTBAR, THROW, DRAG, GATHER] = [0, 1, 2, 4, 5, 6]
const CHEST = 'block ~2 ~ ~'
const counts = (window, ...slots) => slots.map((slot) => window.slots[slot]?.count ?? 0)

describe('windows', { concurrency: true }, () => {
  const world = sharedWorld()

  test('mineflayer stores items in a chest and takes them out', async (t) => {
    const plot = await world.plot(t, 'setblock ~2 ~ ~ chest', 'give @s iron_ingot 70')
    const chest = await plot.bot.openContainer(plot.block(2, 0, 0))
    const { id } = plot.bot.registry.itemsByName.iron_ingot
    await chest.deposit(id, null, 66)
    await chest.withdraw(id, null, 2)
    await plot.bot._syncWindow(chest)
    assert.equal(await plot.count('iron_ingot'), 6)
    assert.match(
      await plot.get('Items', CHEST),
      /^\[\{count: 64, Slot: \db, id: "minecraft:iron_ingot"\}\]$/,
    )
  })

  test('a rightly predicted click is not echoed, and a stale one gets the whole window', async (t) => {
    const plot = await world.plot(t, 'give @s dirt 5')
    plot.bot.received.length = 0
    await plot.bot.moveSlotItem(36, 9)
    await until(async () => (await plot.get('Inventory[0].Slot')) === '9b')
    await plot.settle()
    assert.deepEqual([...plot.packets('set_slot'), ...plot.packets('window_items')], [])
    await plot.bot._syncWindow(plot.bot.inventory)
    assert.equal(plot.packets('window_items').length, 1)
  })

  test('a client that claims items it does not have is corrected', async (t) => {
    const plot = await world.plot(t, 'give @s dirt 5')
    const { stateId, item } = plot.packets('set_slot').at(-1)
    const lie = { changedSlots: [{ location: 9, item }], cursorItem: { itemCount: 0 } }
    plot.bot._client.write('window_click', {
      windowId: 0,
      stateId,
      slot: 9,
      mouseButton: 0,
      mode: 0,
      ...lie,
    })
    await until(() =>
      plot.packets('set_slot').some(({ slot, item }) => slot === 9 && item.itemCount === 0),
    )
    assert.equal(await plot.count('dirt'), 5)
  })

  test('splitting, dragging, gathering, swapping and throwing move the right amounts', async (t) => {
    const plot = await world.plot(t, 'give @s dirt 21')
    const { inventory } = plot.bot
    await plot.click(36, 1, PICK_UP)
    assert.equal(inventory.selectedItem.count, 11)
    for (const [slot, button] of [
      [-999, 0],
      [9, 1],
      [10, 1],
      [-999, 2],
    ])
      await plot.click(slot, button, DRAG)
    assert.deepEqual(counts(inventory, 9, 10, 36), [5, 5, 10])
    await plot.click(11, 0, GATHER)
    await plot.click(11, 0, PICK_UP)
    await plot.click(11, 3, HOTBAR)
    await plot.click(39, 0, THROW)
    await plot.click(39, 0, SHIFT)
    assert.deepEqual(counts(inventory, 9, 10, 11, 36, 39), [20, 0, 0, 0, 0])
    assert.equal(await plot.dropped('dirt'), 1)
  })

  test('closing returns the cursor, and breaking the chest closes it and spills it', async (t) => {
    const plot = await world.plot(
      t,
      'setblock ~2 ~ ~ chest{Items:[{Slot:0b,id:"egg",count:16},{Slot:1b,id:"coal"}]}',
    )
    const chest = await plot.open(2, 0, 0)
    await plot.click(0, 0, PICK_UP)
    chest.close()
    await until(() => plot.bot.heldItem?.count === 16)
    await plot.open(2, 0, 0)
    await plot.run('setblock ~2 ~ ~ air destroy')
    // It may land near enough for the bot to pick it up.
    await until(async () => (await plot.dropped('coal')) + (await plot.count('coal')) === 1)
    await until(() => !plot.bot.currentWindow)
  })

  test('two chests join, a block on the lid shuts them, and a barrel does not mind', async (t) => {
    const plot = await world.plot(t, 'give @s chest 2', 'fill ~-2 ~ ~ ~-2 ~1 ~ barrel')
    await plot.use(0, -1, 2)
    await plot.use(1, -1, 2)
    const chest = await plot.open(0, 0, 2)
    assert.equal(chest.inventoryStart, 54)
    chest.close()
    await plot.arrange('setblock ~1 ~1 ~2 stone')
    assert.equal(await plot.open(0, 0, 2), null)
    assert.equal((await plot.open(-2, 0, 0)).inventoryStart, 27)
  })

  test('a blast furnace smelts ore in 100 ticks, and a smoker will not', async (t) => {
    const load = '{Items:[{Slot:0b,id:"raw_iron"},{Slot:1b,id:"coal"}]}'
    const plot = await world.plot(
      t,
      'setblock ~2 ~ ~ blast_furnace',
      `setblock ~3 ~ ~ smoker${load}`,
      'give @s raw_iron',
      'give @s coal',
    )
    const furnace = await plot.open(2, 0, 0)
    await plot.click(30, 0, SHIFT)
    await plot.click(31, 0, SHIFT)
    await until(() => furnace.slots[2]?.name === 'iron_ingot')
    const bars = plot.packets('craft_progress_bar')
    const highest = (property) =>
      Math.max(...bars.filter((bar) => bar.property === property).map(({ value }) => value))
    assert.deepEqual([highest(1), highest(2), highest(3)], [800, 99, 100])
    assert.ok(await plot.is(2, 0, 0, 'blast_furnace[lit=true]'))
    assert.ok(await plot.is(3, 0, 0, 'smoker[lit=false]'))
  })

  test('mineflayer crafts in its own grid and at a table', async (t) => {
    const plot = await world.plot(
      t,
      'setblock ~2 ~ ~ crafting_table',
      'give @s birch_log',
      'give @s stick 2',
    )
    const { bot } = plot
    const craft = (name, table) =>
      bot.craft(bot.recipesFor(bot.registry.itemsByName[name].id, null, 1, table)[0], 1, table)
    await craft('birch_planks')
    await craft('wooden_pickaxe', plot.block(2, 0, 0))
    await until(async () => (await plot.count('wooden_pickaxe')) === 1)
    assert.deepEqual([await plot.count('birch_planks'), await plot.count('stick')], [1, 0])
  })

  test('kinds of wood mix, and a shift click crafts all that the grid allows', async (t) => {
    const plot = await world.plot(t, 'give @s oak_planks 3', 'give @s cherry_planks 2')
    for (const slot of [36, 1, 37, 3]) await plot.click(slot, 0, PICK_UP)
    await plot.click(0, 0, SHIFT)
    assert.deepEqual([await plot.count('stick'), await plot.count('#planks')], [8, 1])
  })

  test('slots keep to stack limits, and a furnace takes only fuel below and nothing in its output', async (t) => {
    const plot = await world.plot(
      t,
      'setblock ~2 ~ ~ smoker{Items:[{Slot:0b,id:"egg",count:10}]}',
      'give @s egg 10',
    )
    const smoker = await plot.open(2, 0, 0)
    for (const slot of [30, 2, 1, 0]) await plot.click(slot, 0, PICK_UP)
    assert.deepEqual([...counts(smoker, 0, 1, 2), smoker.selectedItem.count], [16, 0, 0, 4])
  })

  test('a chest out of reach stays shut, and one left behind closes', async (t) => {
    const plot = await world.plot(t, 'setblock ~7 ~ ~ chest')
    assert.equal(await plot.open(7, 0, 0), null)
    await plot.moveTo(4, 0, 0)
    assert.ok(await plot.open(7, 0, 0))
    await plot.moveTo(-5, 0, 0)
    await until(() => !plot.bot.currentWindow)
  })

  test('two players who take the same stack get it once between them', async (t) => {
    const plot = await world.plot(t, 'setblock ~2 ~ ~ chest{Items:[{id:"coal",count:9}]}')
    const rival = await world.plot(t)
    rival.origin = plot.origin
    await rival.moveTo(4, 0, 0)
    for (const one of [plot, rival]) await one.open(2, 0, 0)
    await Promise.all([plot, rival].map((one) => one.click(0, 0, SHIFT)))
    assert.equal((await plot.count('coal')) + (await rival.count('coal')), 9)
  })

  test('a wrong layout makes nothing, and closing the table gives the grid back', async (t) => {
    const plot = await world.plot(t, 'setblock ~2 ~ ~ crafting_table', 'give @s oak_planks 2')
    const table = await plot.open(2, 0, 0)
    await plot.click(37, 0, PICK_UP)
    for (const slot of [1, 5]) await plot.click(slot, 1, PICK_UP)
    assert.deepEqual(counts(table, 0, 1, 5), [0, 1, 1])
    table.close()
    await until(async () => (await plot.count('oak_planks')) === 2)
  })
})
