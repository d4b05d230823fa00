const assert = require('node:assert/strict')
const fs = require('node:fs')
const os = require('node:os')
const path = require('node:path')
const { describe, test } = require('node:test')
const protocol = require('minecraft-protocol')
const { HOST, World, until } = require('./harness')

function scratch(t) {
  const directory = fs.mkdtempSync(path.join(os.tmpdir(), 'practice-world-'))
  t.after(() => fs.rmSync(directory, { recursive: true, force: true }))
  return directory
}

async function start(t, settings) {
  const world = new World()
  t.after(() => world.process.kill('SIGKILL'))
  return world.start(settings)
}

async function assertRefused(settings, status, message) {
  const world = new World().launch(settings)
  assert.equal(await world.exited, status)
  assert.match(world.log, message)
  assert.equal(world.log.trim().split('\n').length, 1)
}

describe('the process', { concurrency: 2 }, () => {
  test('a world is as it was after a restart, whatever generator is asked for', async (t) => {
    const directory = scratch(t)
    const first = await start(t, { directory, seed: 5 })
    await first.join('alice')
    for (const command of [
      'tick freeze',
      'setblock -3 64 -3 chest{Items:[{Slot:2b,id:"coal",count:9}]}',
      'give alice iron_axe[damage=7]',
      'tp alice 9 64 9',
      'summon item 20 64 20 {Item:{id:"apple"}}',
      'summon cow 25 64 20 {NoAI:1b,Health:4f}',
      'summon sheep 25 64 24 {NoAI:1b,Color:14b,Age:-9000}',
      'give alice iron_pickaxe[enchantments={levels:{fortune:2}}]',
      'gamerule doMobSpawning true',
      'gamerule doDaylightCycle false',
      'time set 777',
      'op alice',
    ]) {
      await first.run(command)
    }
    const questions = [
      'data get block -3 64 -3 Items',
      'data get entity alice Inventory',
      'data get entity alice Pos',
      'data get entity @e[type=item,limit=1] Item',
      'data get entity @e[type=cow,limit=1] Health',
      'data get entity @e[type=sheep,limit=1] Color',
      'gamerule doMobSpawning',
      'execute if block -3 64 -3 chest',
      'time query daytime',
      'op alice',
    ]
    const ask = (world) => Promise.all(questions.map((question) => world.run(question)))
    const answers = await ask(first)
    assert.ok(answers.slice(0, 6).every((answer) => answer.includes('has the following')))
    await first.stop('SIGTERM')
    const second = await start(t, { directory, generator: 'hills', seed: 6 })
    assert.deepEqual([second.ready.generator, second.ready.seed], ['flat', 5])
    await second.join('alice')
    assert.deepEqual(await ask(second), answers)
    await second.stop('SIGINT')
  })

  test('an animal that everyone has left is saved, and is there when they come back', async (t) => {
    const directory = scratch(t)
    const first = await start(t, { directory })
    const alice = await first.join('alice')
    const leaving = ['tp alice 500 64 0', 'summon cow 503 64 0 {NoAI:1b}', 'tp alice 0 64 0']
    for (const command of ['tick rate 200', ...leaving]) await first.run(command)
    await first.ticks(120)
    await first.run('save-all')
    assert.match(fs.readFileSync(path.join(directory, 'world.json'), 'utf8'), /"cow"/)
    await first.run('tp alice 500 64 0')
    assert.match(await first.run('execute if entity @e[type=cow]'), /count: 1/)
    await until(() => alice.nearestEntity(({ name }) => name === 'cow'))
    await first.stop()
  })

  test('a newer or damaged save is refused and left alone', async (t) => {
    const directory = scratch(t)
    const file = path.join(directory, 'world.json')
    for (const [content, message] of [
      ['{"format":99}', /format 99, newer/],
      ['{"form', /damaged/],
      ['{"format":1,"generator":"flat","seed":0}', /damaged/],
    ]) {
      fs.writeFileSync(file, content)
      await assertRefused({ directory }, 2, message)
      assert.equal(fs.readFileSync(file, 'utf8'), content)
    }
  })

  test('a bad setting is named', () =>
    assertRefused({ generator: 'moon' }, 2, /generator must be flat, hills or wilds/))

  test('a port in use is named, and the throttle refuses a second login', async (t) => {
    const world = await start(t, { connectionThrottleMs: 600_000 })
    await assertRefused({ port: world.ready.port }, 1, /already in use/)
    await world.join('alice', { version: false })
    const bob = world.connect('bob')
    assert.match(await until(() => bob.kickedFor), /Connection throttled/)
    await world.stop()
  })

  test('hills has a dry spawn, trees, open ore and ores at their depths, the same each time', async (t) => {
    async function survey() {
      const world = await start(t, { generator: 'hills', seed: 3 })
      // Or grass would spread before the survey.
      await world.run('gamerule randomTickSpeed 0')
      const bot = await world.join('alice')
      await until(() => bot.world.getColumns().length === 25)
      assert.equal(bot.blockAt(bot.entity.position.offset(0, -1, 0)).name, 'grass_block')
      const heights = {}
      const open = new Set()
      for (const { column } of bot.world.getColumns()) {
        for (let i = 0; i < 256; i++) {
          let covered = false
          for (const at = { x: i & 15, y: 110, z: i >> 4 }; at.y >= -64; at.y--) {
            const { name } = bot.registry.blocksByStateId[column.getBlockStateId(at)]
            if (name === 'air') continue
            if (!covered) open.add(name)
            covered = true
            heights[name] = {
              top: Math.max(heights[name]?.top ?? -64, at.y),
              count: (heights[name]?.count ?? 0) + 1,
            }
          }
        }
      }
      await world.stop()
      return { heights, open }
    }
    const { heights, open } = await survey()
    for (const name of ['stone', 'coal_ore', 'iron_ore', 'oak_leaves'])
      assert.ok(open.has(name), name)
    for (const name of ['oak_log', 'gravel', 'lava']) assert.ok(heights[name], name)
    assert.ok(heights.deepslate.top < 8 && heights.deepslate_diamond_ore.top <= 16)
    assert.ok(heights.iron_ore.count > heights.deepslate_diamond_ore.count)
    assert.deepEqual((await survey()).heights, heights)
  })

  test('a seed with open country around its spawn still has oaks near it', async (t) => {
    const world = await start(t, { generator: 'hills', seed: 6 })
    const { x, z } = (await world.join('alice')).entity.position.floored()
    const area = `${x - 20} 62 ${z - 20} ${x + 20} 80 ${z + 20}`
    const reply = await world.run(`fill ${area} air replace oak_log`)
    assert.ok(Number(reply.match(/filled (\d+)/)?.[1]) >= 12, reply)
    await world.stop()
  })

  test('32 clients get their chunks, and a status ping counts them', async (t) => {
    const world = await start(t)
    const server = { host: HOST, port: world.ready.port, version: '1.21.4' }
    let chunks = 0
    const clients = Array.from({ length: 32 }, (_, i) =>
      protocol.createClient({ ...server, username: `bot${i}` }).on('map_chunk', () => chunks++),
    )
    await until(() => chunks === 32 * 25)
    const { players, version } = await protocol.ping(server)
    assert.deepEqual([players.online, version.protocol], [32, 769])
    for (const client of clients) client.on('error', () => {})
    await world.stop()
  })
})
