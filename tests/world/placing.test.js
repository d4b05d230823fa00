// The state that each kind of block takes from the click and the look, by raw packets.
const assert = require('node:assert/strict')
const { describe, test } = require('node:test')
const { sharedWorld } = require('./harness')

/** In the protocol's order, each with the step from the clicked block to the new one. */
const FACES = {
  down: [0, -1, 0],
  up: [0, 1, 0],
  north: [0, 0, -1],
  south: [0, 0, 1],
  west: [-1, 0, 0],
  east: [1, 0, 0],
}
const YAWS = { south: 0, west: 90, north: 180, east: -90 }
const CELL = [3, 1, 0]
const beside = (x, y, z, block) => `setblock ~${CELL[0] + x} ~${CELL[1] + y} ~${z} ${block}`

function look(plot, yaw, pitch = 0) {
  plot.bot._client.write('look', { yaw: YAWS[yaw] ?? yaw, pitch, flags: { onGround: true } })
}

function click(plot, cell, face, at = {}) {
  const [cursorX, cursorY, cursorZ] = [...'xyz'].map(
    (axis, index) => at[axis] ?? 0.5 + FACES[face][index] / 2,
  )
  return plot.act('block_place', {
    ...{ hand: 0, location: plot.at(...cell), direction: Object.keys(FACES).indexOf(face) },
    ...{ cursorX, cursorY, cursorZ, insideBlock: false, worldBorderHit: false },
  })
}

/** Places the item into CELL, against one face of a block that is put there for it. */
async function place(plot, item, how) {
  const { face = 'up', yaw = 'east', pitch, at, on = 'stone', sneak, near = [] } = how
  const step = FACES[face].map((part) => -part)
  await plot.run('fill ~2 ~ ~-1 ~4 ~3 ~1 air')
  for (const command of [beside(...step, on), ...near]) await plot.run(command)
  await plot.run(`item replace entity @s weapon with ${item}`)
  const actionId = sneak ? 'start_sneaking' : 'stop_sneaking'
  plot.bot._client.write('entity_action', { entityId: plot.bot.entity.id, actionId, jumpBoost: 0 })
  look(plot, yaw, pitch)
  // The answer to a click with the empty off hand shows that a tick has passed.
  await plot.act('use_item', { hand: 1, rotation: { x: YAWS[yaw] ?? yaw, y: pitch ?? 0 } })
  const clicked = CELL.map((part, axis) => part + step[axis])
  await click(plot, clicked, face, at)
}

const KINDS = {
  'stairs and slabs': [
    ['oak_stairs', {}, '[facing=east,half=bottom,shape=straight]'],
    ['oak_stairs', { face: 'down', yaw: 'north' }, '[facing=north,half=top]'],
    ['oak_stairs', { face: 'west', at: { y: 0.6 } }, '[half=top]'],
    ['oak_stairs', { near: [beside(1, 0, 0, 'oak_stairs[facing=north]')] }, '[shape=outer_left]'],
    ['oak_stairs', { near: [beside(-1, 0, 0, 'oak_stairs[facing=south]')] }, '[shape=inner_right]'],
    ['oak_slab', { face: 'west' }, '[type=bottom]'],
    ['oak_slab', { face: 'west', at: { y: 0.6 } }, '[type=top]'],
    ['oak_slab', { face: 'west', near: [beside(0, 0, 0, 'oak_slab')] }, '[type=double]'],
    ['oak_slab', { on: 'oak_slab', at: { y: 0.5 } }, 'air'],
  ],
  'doors, trapdoors, gates and beds': [
    ['oak_door', { at: { z: 0.8 } }, '[facing=east,hinge=right,half=lower]'],
    ['oak_door', { at: { z: 0.2 } }, '[hinge=left]'],
    ['oak_door', { at: { z: 0.2 }, near: [beside(0, 1, 1, 'stone')] }, '[hinge=right]'],
    ['oak_door', { at: { z: 0.8 }, near: [beside(0, 0, -1, 'stone')] }, '[hinge=left]'],
    ['oak_door', { near: [beside(0, 1, 0, 'stone')] }, 'air'],
    ['oak_trapdoor', { face: 'north', at: { y: 0.9 } }, '[facing=north,half=top]'],
    ['oak_trapdoor', {}, '[facing=west,half=bottom]'],
    ['oak_fence_gate', { near: [beside(0, 0, 1, 'brick_wall')] }, '[facing=east,in_wall=true]'],
    ['red_bed', { yaw: 'south' }, '[facing=south,part=foot]'],
    ['red_bed', { near: [beside(1, 0, 0, 'stone')] }, 'air'],
  ],
  'blocks with a front or an axis': [
    ['oak_log', { face: 'north' }, '[axis=z]'],
    ['furnace', { pitch: 80 }, '[facing=west]'],
    ['lime_glazed_terracotta', { yaw: 'north' }, '[facing=south]'],
    ['repeater', {}, '[facing=west,delay=1]'],
    ['anvil', {}, '[facing=south]'],
    ['rail', {}, '[shape=east_west]'],
    ['chest', { near: [beside(0, 0, -1, 'chest[facing=west]')] }, '[facing=west,type=left]'],
    ['chest', { sneak: true, near: [beside(0, 0, -1, 'chest[facing=west]')] }, '[type=single]'],
    ['chest', { sneak: true, face: 'south', on: 'chest[facing=east]' }, '[facing=east,type=right]'],
  ],
  'blocks that point six ways': [
    ['piston', { pitch: 40 }, '[facing=west]'],
    ['piston', { yaw: -50, pitch: 40 }, '[facing=up]'],
    ['barrel', { pitch: -60 }, '[facing=down]'],
    ['observer', { pitch: 60 }, '[facing=down]'],
    ['crafter', { pitch: 60 }, '[orientation=up_east]'],
    ['hopper', { face: 'north' }, '[facing=south]'],
    ['hopper', { face: 'down' }, '[facing=down]'],
    ['shulker_box', { face: 'north' }, '[facing=north]'],
    ['end_rod', { on: 'end_rod[facing=up]' }, '[facing=down]'],
  ],
  'blocks that hang on others': [
    ['torch', { on: 'oak_fence' }, 'torch'],
    ['torch', { face: 'north' }, 'wall_torch[facing=north]'],
    ['torch', { face: 'down' }, 'air'],
    ['torch', { face: 'west', on: 'oak_stairs[facing=west]' }, 'wall_torch[facing=west]'],
    ['ladder', { face: 'west', on: 'oak_slab' }, 'air'],
    ['ladder', { near: [beside(1, 0, 0, 'stone'), beside(0, 0, 1, 'stone')] }, '[facing=west]'],
    ['lantern', { face: 'down', on: 'chain' }, '[hanging=true]'],
    ['lantern', { face: 'north' }, 'air'],
    ['lever', {}, '[face=floor,facing=east]'],
    ['stone_button', { face: 'south' }, '[face=wall,facing=south]'],
    ['bell', { face: 'south' }, '[attachment=single_wall,facing=north]'],
  ],
  'signs, banners and heads': [
    ['oak_sign', { yaw: 25 }, '[rotation=9]'],
    ['oak_sign', { face: 'west', on: 'oak_fence' }, 'oak_wall_sign[facing=west]'],
    ['red_banner', { yaw: 'north' }, '[rotation=0]'],
    ['zombie_head', { yaw: 25 }, '[rotation=1]'],
    ['oak_hanging_sign', { face: 'down', yaw: 25 }, '[attached=false,rotation=8]'],
    ['oak_hanging_sign', { face: 'down', yaw: 25, sneak: true }, '[attached=true,rotation=9]'],
    ['oak_hanging_sign', { face: 'north' }, 'oak_wall_hanging_sign[facing=west]'],
  ],
}

describe('placing', { concurrency: true }, () => {
  const world = sharedWorld({ generator: 'flat', spawnProtection: 0 })

  /** Without physics, the bot sends no look of its own. */
  async function stillPlot(t, ...commands) {
    const plot = await world.plot(t, ...commands)
    plot.bot.physicsEnabled = false
    return plot
  }

  for (const [kind, rows] of Object.entries(KINDS)) {
    test(kind, async (t) => {
      const plot = await stillPlot(t)
      for (const [item, how, state] of rows) {
        await place(plot, item, how)
        const block = state.startsWith('[') ? item + state : state
        assert.ok(await plot.is(...CELL, block), `${item} ${JSON.stringify(how)} is not ${block}`)
      }
    })
  }

  test('a piston is aimed by the head, which turns a tick after the body', async (t) => {
    const plot = await stillPlot(t)
    await place(plot, 'piston 2', { yaw: 'east' })
    await plot.atOnce(() => {
      look(plot, 'north')
      return click(plot, [0, -1, 2], 'up')
    })
    assert.ok(await plot.is(0, 0, 2, 'piston[facing=west]'))
  })

  test('a click works trapdoors, gates and repeaters, but not iron', async (t) => {
    const plot = await stillPlot(t)
    look(plot, 'east')
    for (const [block, ...states] of [
      ['oak_trapdoor', 'open=true', 'open=false'],
      ['copper_trapdoor', 'open=true'],
      ['iron_trapdoor', 'open=false'],
      ['oak_fence_gate[facing=west]', 'open=true,facing=east', 'open=false,facing=east'],
      ['repeater[delay=3]', 'delay=4', 'delay=1'],
      ['comparator', 'mode=subtract'],
    ]) {
      await plot.run(`setblock ~2 ~ ~ ${block}`)
      for (const state of states) {
        await plot.use(2, 0, 0)
        assert.ok(await plot.is(2, 0, 0, `${block.split('[')[0]}[${state}]`), `${block} ${state}`)
      }
    }
  })
})
