const assert = require('node:assert/strict')
const { createHash } = require('node:crypto')
const fs = require('node:fs')
const os = require('node:os')
const path = require('node:path')
const { after, before, describe, test } = require('node:test')
const { Vec3 } = require('vec3')
const { openSave } = require('../../bridge/world/anvil')
const { blockOf } = require('../../bridge/world/data/blocks')
const { data, namesIn } = require('../../bridge/world/data/registry')
const { Terrain } = require('../../bridge/world/terrain/terrain')
const { World, until } = require('./harness')
const { area, chunk, meadow, meadowWith, writeSave } = require('./save-builder')

const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'saves-')))
after(() => fs.rmSync(root, { recursive: true, force: true }))

const LEVEL = { SpawnX: 8, SpawnY: 64, SpawnZ: 8 }
let folders = 0
const fresh = () => path.join(root, `我的 world ${++folders}`)
const save = (chunks, options) => writeSave(fresh(), chunks, options)

/** A folder with these files, which are empty. */
function folderWith(...files) {
  const folder = fresh()
  fs.mkdirSync(folder)
  for (const file of files.map((name) => path.join(folder, name))) {
    fs.mkdirSync(path.dirname(file), { recursive: true })
    fs.writeFileSync(file, '')
  }
  return folder
}

/** Opens a save in this process, and gives its block at any position. */
function blocksOf(folder) {
  const terrain = new Terrain(openSave(folder))
  return (x, y, z) => blockOf(terrain.get(x, y, z))
}

const spawnOf = (folder) => openSave(folder).spawn.toArray()
const entries = (folder) => [
  folder,
  ...fs.readdirSync(folder, { recursive: true }).map((name) => path.join(folder, name)),
]

function hashes(folder) {
  return entries(folder).map((file) => {
    const stat = fs.statSync(file)
    const bytes = stat.isFile() ? fs.readFileSync(file) : ''
    return [file, stat.mtimeMs, createHash('sha256').update(bytes).digest('hex')]
  })
}

async function start(t, settings) {
  const world = new World()
  t.after(() => world.process.kill('SIGKILL'))
  return world.start(settings)
}

async function assertRefused(settings, message) {
  const world = new World().launch(settings)
  assert.equal(await world.exited, 2)
  assert.match(world.log, message)
  assert.equal(world.log.trim().split('\n').length, 1)
}

describe('reading a save', () => {
  const mixed = (x, y, z) => ['air', 'dirt', 'oak_log[axis=x]', 'stone'][(x * 7 + y * 3 + z) & 3]

  for (const [what, options] of Object.entries({
    zlib: {},
    gzip: { compression: 'gzip' },
    'no compression': { compression: 'none' },
    LZ4: { compression: 'lz4' },
    'a file of its own': { isExternal: true },
    "1.18's status": { Status: 'full', DataVersion: 2860 },
    "26.3's palette": { isCompact: true, DataVersion: 5023 },
  })) {
    test(`a chunk with ${what}`, () => {
      const block = (x, y, z) => (y < 0 ? mixed(x, y, z) : meadow(x, y))
      const at = blocksOf(save([chunk(-33, 2, { block, layers: [-4, 3, 4], ...options })]))
      for (let i = 0; i < 4096; i++) {
        const [x, y, z] = [-528 + (i & 15), -64 + (i >> 8), 32 + ((i >> 4) & 15)]
        const { name, props } = at(x, y, z)
        assert.equal(props.axis ? `${name}[axis=${props.axis}]` : name, mixed(x, y, z))
      }
      assert.equal(at(-520, 63, 40).name, 'grass_block')
    })
  }

  test('the overworld is found in the old and the new layout, before the Nether', () => {
    for (const dimension of ['.', 'dimensions/minecraft/overworld']) {
      const folder = save([chunk(0, 0)], { dimension, level: { ...LEVEL, SpawnX: 3 } })
      writeSave(folder, [chunk(5, 5)], { dimension: 'DIM-1' })
      assert.deepEqual(spawnOf(folder), [3, 64, 8])
      assert.deepEqual(spawnOf(path.join(folder, dimension)), [3, 64, 8])
    }
  })

  test('missing, half-generated and old chunks, and empty regions, are walls', () => {
    const folder = save([
      chunk(0, 0),
      chunk(1, 0, { Status: 'minecraft:carvers' }),
      chunk(2, 0, { Status: 'liquid_carvers' }),
      { xPos: 3, zPos: 0, DataVersion: 2730, Level: { Status: 'full' } },
    ])
    fs.writeFileSync(path.join(folder, 'region/r.-1.0.mca'), '')
    const at = blocksOf(folder)
    assert.equal(at(15, 70, 0).name, 'air')
    for (const x of [-1, 16, 32, 48, 64, 5000]) {
      for (const y of [-64, 70, 319]) assert.equal(at(x, y, 0).name, 'bedrock')
    }
  })

  test('an upgraded chunk is played from y=0 up before the game has deepened it', () => {
    const upgraded = { Status: 'empty', below_zero_retrogen: { target_status: 'heightmaps' } }
    const at = blocksOf(save([chunk(0, 0, upgraded)]))
    assert.deepEqual([at(0, 63, 0).name, at(0, -1, 0).name], ['grass_block', 'bedrock'])
  })

  test('renamed and newer blocks become the nearest that 1.21.4 has', () => {
    const cases = Object.entries({
      grass: ['short_grass'],
      'iron_chain[axis=z]': ['chain', { axis: 'z' }],
      'oak_leaves[distance=2]': ['oak_leaves', { distance: '2', waterlogged: 'false' }],
      'creaking_heart[creaking_heart_state=awake]': ['creaking_heart', { active: 'true' }],
      'note_block[instrument=trumpet,note=3]': ['note_block', { note: '3' }],
      'leaf_litter[segment_amount=2]': ['short_grass'],
      'waxed_exposed_copper_chest[type=left]': ['chest', { type: 'left' }],
      'copper_wall_torch[facing=east]': ['wall_torch', { facing: 'east' }],
      'oak_shelf[facing=west]': ['iron_trapdoor', { facing: 'west', open: 'true' }],
      'cinnabar_brick_slab[type=top]': ['tuff_brick_slab', { type: 'top' }],
      potent_sulfur: ['stone'],
      stripped_poplar_log: ['stripped_birch_log'],
      red_poplar_leaves: ['birch_leaves'],
      'some_mod:fir_fence_gate[open=true]': ['oak_fence_gate', { open: 'true' }],
      'some_mod:diamond_ore': ['stone'],
      constructor: ['stone'],
    })
    const block = meadowWith(Object.fromEntries(cases.map(([given], x) => [`${x},64,0`, given])))
    const at = blocksOf(save([chunk(0, 0, { block })]))
    cases.forEach(([given, [name, props]], x) => {
      const found = at(x, 64, 0)
      assert.deepEqual([found.name, found.props], [name, { ...found.props, ...props }], given)
    })
  })

  for (const version of ['1.18', '1.19.4', '1.21.11']) {
    test(`every block of ${version} is still open, or still in the way`, () => {
      const { blocksArray } = require('minecraft-data')(version)
      const block = (x, y, z) => blocksArray[y * 256 + z * 16 + x]?.name ?? 'air'
      const at = blocksOf(save([chunk(0, 0, { block, layers: [0] })]))
      blocksArray.forEach(({ name, boundingBox }, i) => {
        const found = at(i & 15, i >> 8, (i >> 4) & 15)
        if (name in data.blocksByName) assert.equal(found.name, name)
        else assert.equal(found.shapes.length > 0, boundingBox === 'block', name)
      })
    })
  }
})

describe('the spawn', () => {
  test("is level.dat's, in the old and the new form, even indoors", () => {
    const chunks = [chunk(0, 0, { block: meadowWith({ '2,67,3': 'oak_planks' }) })]
    const spawn = { dimension: 'minecraft:overworld', pos: Int32Array.of(2, 64, 3) }
    for (const level of [{ SpawnX: 2, SpawnY: 64, SpawnZ: 3 }, { spawn }]) {
      assert.deepEqual(spawnOf(save(chunks, { level })), [2, 64, 3])
    }
  })

  test('moves to the surface when it is buried or in the air', () => {
    for (const SpawnY of [50, 200]) {
      assert.deepEqual(spawnOf(save([chunk(0, 0)], { level: { ...LEVEL, SpawnY } })), [8, 64, 8])
    }
  })

  test('is in the middle of the finished land when level.dat is of no use', () => {
    const unfinished = area(40, 48, { Status: 'minecraft:biomes', layers: [] })
    const chunks = [...unfinished, ...area(40, 44), chunk(-300, 900)]
    const damaged = save(chunks)
    fs.writeFileSync(path.join(damaged, 'level.dat'), 'not NBT')
    for (const folder of [save(chunks), save(chunks, { level: LEVEL }), damaged]) {
      assert.deepEqual(spawnOf(folder), [42 * 16 + 8, 64, 42 * 16 + 8])
    }
  })

  test('is on the ground under leaves, and not in water or on a roof', () => {
    function block(x, y) {
      if (x < 30) return y === 62 || y === 63 ? 'water' : meadow(x, y)
      if (x < 36) return y === 66 ? 'oak_planks' : meadow(x, y)
      return y === 68 ? 'oak_leaves' : meadow(x, y)
    }
    assert.deepEqual(spawnOf(save(area(0, 2, { block }))), [37, 64, 24])
  })

  test("is under the Nether's roof", () => {
    const block = (_x, y) => (y === 127 ? 'bedrock' : y < 52 || y > 120 ? 'netherrack' : 'air')
    const chunks = [chunk(0, 0, { block, layers: [3, 7] })]
    const folder = save(chunks, { dimension: 'DIM-1', level: { ...LEVEL, SpawnY: 128 } })
    for (const named of [folder, path.join(folder, 'DIM-1')]) {
      assert.deepEqual(spawnOf(named), [8, 52, 8])
    }
  })
})

describe('what cannot be played', () => {
  const good = save([chunk(0, 0)], { level: LEVEL })
  const withRegion = (change) => {
    const folder = save([chunk(0, 0)])
    const file = path.join(folder, 'region/r.0.0.mca')
    fs.writeFileSync(file, change(fs.readFileSync(file)))
    return folder
  }
  const old = { DataVersion: 2730, Version: { Name: '1.17.1' } }
  for (const [what, folder, message] of [
    ['a Bedrock world', folderWith('level.dat', 'db/CURRENT'), /Bedrock Edition.*Convert/],
    ['a .mcworld', path.join(folderWith('a.mcworld'), 'a.mcworld'), /Bedrock Edition/],
    ['a zip', path.join(folderWith('a.zip'), 'a.zip'), /archive. Unpack/],
    ['level.dat', path.join(good, 'level.dat'), /is a file. Name the save's folder, .*world \d+\./],
    ['an old save', save([chunk(0, 0)], { level: old }), /1\.17\.1.*before 1\.18.*Optimize World/],
    ['old regions', save([{ xPos: 0, zPos: 0, Level: {} }]), /before 1\.18/],
    ['very old regions', folderWith('level.dat', 'region/r.0.0.mcr'), /before 1\.18/],
    ['saves/', folderWith('a/level.dat', 'b/level.dat'), /folder of saves.*\/a, .*\/b$/],
    ['.minecraft', folderWith('saves/a/level.dat'), /Name one save in it: .*saves\/a$/],
    ['a server', folderWith('server.properties', 'world/level.dat'), /server's folder.*\/world$/],
    ['region/', path.join(good, 'region'), /part of a save. Name the folder above it/],
    ['loose regions', folderWith('r.0.0.mca'), /folder named region/],
    ['another folder', folderWith('notes.txt'), /not a Minecraft save/],
    ['no regions', folderWith('level.dat'), /no region files/],
    ['no finished chunk', save([chunk(0, 0, { Status: 'biomes' })]), /no fully generated chunk/],
    ['a cut table', withRegion((bytes) => bytes.subarray(0, 99)), /r\.0\.0\.mca is damaged.*cut/],
    ['a cut chunk', withRegion((bytes) => bytes.subarray(0, 8210)), /is damaged.*cut short/],
    ['an overwritten file', withRegion((bytes) => bytes.fill(201)), /is damaged.*backup/],
    ['corrupt data', save([chunk(0, 0, { isCorrupt: true })]), /is damaged.*corrupt/],
    ['NBT that is no chunk', save([{ xPos: 0, zPos: 0 }]), /is damaged.*no sense/],
  ]) {
    test(what, () => assert.throws(() => openSave(folder), { status: 2, message }))
  }
})

describe('playing on a save', () => {
  const BIOMES = namesIn('worldgen/biome')
  const CUBES = data.blocksArray.filter(({ states }) => !states?.length).slice(0, 300)
  const stack = (Slot, id, rest) => ({ Slot, id: `minecraft:${id}`, ...rest })
  const entity = (x, z, rest) => ({ x, y: 64, z, ...rest })
  const block = meadowWith({
    '9,64,10': 'chest[facing=north,type=left]',
    '10,64,10': 'chest[facing=north,type=right]',
    '6,64,8': 'barrel',
    '1,64,1': 'furnace[lit=true]',
    '2,64,1': 'chest',
    '3,64,1': 'chest',
    '4,64,1': 'leaf_litter',
    '5,64,1': 'leaf_litter',
    '1,70,1': 'sand',
    '1,70,4': 'water',
    '13,68,1': 'jungle_leaves',
    '13,68,3': 'jungle_log',
    '13,68,2': 'vine[north=true,south=true]',
    '13,67,2': 'vine[north=true]',
    '13,64,5': 'bamboo',
    '13,65,5': 'bamboo',
    '13,70,7': 'stone',
    '13,69,7': 'cave_vines_plant',
    '13,68,7': 'cave_vines',
  })
  const block_entities = [
    entity(9, 10, { Items: [stack(0, 'iron_axe', { Count: 1, tag: { Damage: 7 } })] }),
    entity(10, 10, { Items: [stack(1, 'grass', { Count: 9 }), stack(2, 'copper_axe')] }),
    entity(6, 8, { Items: [stack(26, 'bow', { components: { 'minecraft:damage': 3 } })] }),
    entity(1, 1, { BurnTime: 900, CookTime: 195, Items: [stack(0, 'raw_iron', { count: 1 })] }),
    entity(2, 1, { LootTable: 'minecraft:chests/simple_dungeon' }),
    entity(3, 1, { Items: [stack(0, 'emerald', { count: 4 })] }),
  ]
  /** More kinds of block and of biome than a palette of the protocol can hold. */
  const varied = {
    block: (x, y, z) => CUBES[(y * 256 + z * 16 + x) % CUBES.length].name,
    biome: (x, y, z) => BIOMES[(x / 4 + z + y * 4) % BIOMES.length],
    layers: [0],
  }
  const biome = (x) => (x < 8 ? 'taiga' : 'pale_garden')
  const folder = save(
    [
      chunk(0, 0, { block, biome, block_entities }),
      chunk(1, 0, varied),
      chunk(100, 0, { isCorrupt: true }),
      chunk(101, 0, { isCorrupt: true }),
      chunk(102, 0),
    ],
    { level: LEVEL },
  )
  const world = new World()
  const directory = fresh()
  const notices = () => fs.readFileSync(path.join(directory, 'notices.txt'), 'utf8')
  const is = async (where) => (await world.run(`execute if block ${where}`)) === 'Test passed'
  let bot
  before(async () => {
    await world.start({ save: folder, directory })
    bot = await world.join('alice')
    await until(() => bot.world.getColumns().length === 25)
  })
  after(() => world.stop())

  test('a player starts at the spawn and is sent the blocks and the biomes', () => {
    assert.deepEqual(bot.entity.position, new Vec3(8.5, 64, 8.5))
    const biomeAt = (position) =>
      bot.registry.biomes[bot.world.getBiome(position)].name.replace('minecraft:', '')
    assert.deepEqual([new Vec3(7, 64, 0), new Vec3(8, 64, 0)].map(biomeAt), [
      'taiga',
      'pale_garden',
    ])
    for (let i = 0; i < 4096; i++) {
      const at = new Vec3(16 + (i & 15), i >> 8, (i >> 4) & 15)
      assert.equal(bot.blockAt(at).name, varied.block(at.x, at.y, at.z))
      assert.equal(biomeAt(at), varied.biome(at.x & ~3, at.y & ~3, at.z & ~3))
    }
    assert.equal(bot.blockAt(new Vec3(-1, 64, 8)).name, 'bedrock')
  })

  test('a double chest and a barrel hold their items, in the old and the new form', async () => {
    async function look(x, z) {
      const window = await bot.openContainer(bot.blockAt(new Vec3(x, 64, z)))
      window.close()
      return window.containerItems().map((item) => [item.slot, item.name, item.count])
    }
    assert.deepEqual(await look(9, 10), [
      [1, 'short_grass', 9],
      [27, 'iron_axe', 1],
    ])
    assert.deepEqual(await look(6, 8), [[26, 'bow', 1]])
    assert.match(await world.run('data get block 9 64 10 Items'), /damage": 7/)
    assert.match(await world.run('data get block 6 64 8 Items'), /damage": 3/)
    await until(() => /items .* copper_axe by nothing/.test(notices()))
  })

  test('a furnace goes on smelting', () =>
    until(async () => /iron_ingot/.test(await world.run('data get block 1 64 1 Items'))))

  test('a chest whose loot was never made is empty, and says so', async () => {
    assert.match(await world.run('data get block 2 64 1 Items'), /: \[\]$/)
    await until(() => /nobody has opened/.test(notices()))
  })

  test('a chest that is broken unopened spills, and a new one there is empty', async () => {
    await world.run('setblock 3 64 1 air destroy')
    const emeralds = 'execute if entity @e[nbt={Item:{id:"minecraft:emerald",count:4}}]'
    assert.match(await world.run(emeralds), /count: 1/)
    await world.run('setblock 3 64 1 chest')
    assert.match(await world.run('data get block 3 64 1 Items'), /: \[\]$/)
  })

  test('loading disturbs neither hanging sand nor still water', async () => {
    await world.ticks(12)
    for (const where of ['1 70 1 sand', '1 69 4 air']) assert.ok(await is(where), where)
  })

  test('vines, bamboo and cave vines go with what they grow on', async () => {
    await world.run('setblock 13 68 3 air')
    for (const where of [
      '13 68 2 vine[north=true,south=false]',
      '13 67 2 vine',
      '13 65 5 bamboo',
    ]) {
      assert.ok(await is(where), where)
    }
    for (const root of ['13 68 1', '13 63 5', '13 70 7']) await world.run(`setblock ${root} air`)
    for (const cell of ['13 68 2', '13 67 2', '13 65 5', '13 68 7']) {
      assert.ok(await is(`${cell} air`), cell)
    }
  })

  test('spreadplayers puts nobody on top of the wall', async () => {
    assert.match(await world.run('spreadplayers -50 -50 0 8 false alice'), /^Could not spread/)
  })

  test('damage met later is a wall, and like an unknown block is reported once', async () => {
    assert.doesNotMatch(notices(), /damaged/)
    await world.run('tp alice 1640 64 8')
    await until(() => bot.blockAt(new Vec3(1600, 64, 8))?.name === 'bedrock')
    await until(() => /r\.3\.0\.mca is damaged/.test(notices()))
    assert.ok(await is('1640 63 8 grass_block'))
    for (const words of [/damaged/g, /leaf_litter by short_grass/g]) {
      assert.equal(notices().match(words).length, 1)
    }
  })
})

describe('the saved world of a save', () => {
  test('keeps the changes, also when the save moves, and the save is untouched', async (t) => {
    const block = meadowWith({ '1,64,1': 'chest', '2,64,1': 'chest[facing=east]' })
    const Items = [{ Slot: 0, id: 'minecraft:coal', count: 3 }]
    const block_entities = [1, 2].map((x) => ({ x, y: 64, z: 1, Items }))
    const folder = save([chunk(0, 0, { block, block_entities })], { level: LEVEL })
    const [directory, moved] = [fresh(), fresh()]
    const allow = (mode) => {
      for (const entry of entries(folder)) fs.chmodSync(entry, mode)
    }
    allow(0o555)
    const untouched = hashes(folder)
    const first = await start(t, { save: folder, directory })
    await first.run('setblock 5 63 5 gold_block')
    await first.run('item replace block 1 64 1 container.0 with apple')
    await first.stop()
    async function assertKept(settings) {
      const world = await start(t, { directory, ...settings })
      assert.equal(await world.run('execute if block 5 63 5 gold_block'), 'Test passed')
      assert.match(await world.run('data get block 1 64 1 Items'), /apple/)
      assert.match(await world.run('data get block 2 64 1 Items'), /coal/)
      await world.stop()
    }
    await assertKept({})
    assert.deepEqual(hashes(folder), untouched)
    allow(0o755)

    const other = save([chunk(0, 0)], { level: LEVEL })
    await assertRefused({ directory, save: other }, /holds changes to the save .*, not to /)
    fs.renameSync(folder, moved)
    await assertRefused({ directory }, /no longer there. Move it back, name its new place/)
    await assertRefused({ directory, save: other }, /is another save/)
    const region = path.join(moved, 'region/r.0.0.mca')
    const whole = fs.readFileSync(region)
    fs.truncateSync(region, 5000)
    await assertRefused({ directory, save: moved }, /r\.0\.0\.mca is damaged/)
    fs.writeFileSync(region, whole)
    await assertKept({ save: moved })
    assert.equal(JSON.parse(fs.readFileSync(path.join(directory, 'world.json'))).save, moved)
  })

  test('a generated world keeps format 1, and is not laid over a save', async (t) => {
    const directory = fresh()
    await (await start(t, { directory })).stop()
    const saved = JSON.parse(fs.readFileSync(path.join(directory, 'world.json')))
    assert.deepEqual([saved.format, 'save' in saved], [1, false])
    await assertRefused({ directory, save: save([chunk(0, 0)]) }, /holds a flat world with seed 0/)
  })
})
