const assert = require('node:assert/strict')
const { describe, test } = require('node:test')
const { Rcon, sharedWorld, until } = require('./harness')

describe('commands and chat', () => {
  const world = sharedWorld({ seed: 7 })

  /** Runs commands in order; each has its reply, or a pattern for it. */
  async function expectReplies(replies) {
    for (const [command, expected] of replies) {
      const reply = await world.run(command)
      if (typeof expected === 'string') assert.equal(reply, expected)
      else assert.match(reply, expected)
    }
  }

  test('RCON wants the password, names unknown requests and splits long replies', async () => {
    const stranger = new Rcon(world.ready.rconPort)
    stranger.send(3, 'wrong')
    stranger.send(2, 'setblock 0 70 0 stone')
    stranger.send(100, '')
    await until(() => stranger.packets.length === 3)
    stranger.socket.destroy()
    assert.deepEqual(
      stranger.packets.map(({ id }) => id),
      [-1, -1, 3],
    )
    assert.equal(stranger.packets[2].text, 'Unknown request 64')
    assert.equal(await world.run('execute if block 0 70 0 air'), 'Test passed')
    for (const x of [16000, 17600]) await world.run(`forceload add ${x} 16000 ${x + 255} 16255`)
    assert.ok((await world.run('forceload query')).length > 4096)
    assert.equal(world.rcon.packets.at(-3).text.length, 4096)
    await world.run('forceload remove all')
  })

  test('building commands answer as the game does', () =>
    expectReplies([
      ['setblock 5 64 5 furnace[facing=east]', 'Changed the block at 5, 64, 5'],
      ['setblock 5 64 5 furnace[facing=east]', 'Could not set the block'],
      ['execute if block 5 64 5 minecraft:furnace[facing=west]', 'Test failed'],
      [
        'item replace block 5 64 5 container.1 with coal 3',
        'Replaced a slot at 5, 64, 5 with [Coal]',
      ],
      ['data get block 5 64 5 Items[{Slot:1b}].count', '5, 64, 5 has the following block data: 3'],
      ['data get block 5 64 5 Nothing.here', 'Found no elements matching Nothing'],
      ['data get block 5 63 5', 'The target block is not a block entity'],
      ['fill 10 70 10 12 72 12 stone hollow', 'Successfully filled 26 block(s)'],
      ['fill 10 70 10 12 72 12 dirt keep', 'Successfully filled 1 block(s)'],
      ['fill 10 70 10 12 72 12 stone replace dirt', 'Successfully filled 1 block(s)'],
      ['execute if blocks 10 70 10 12 72 12 0 0 0 all', 'Test passed, count: 27'],
      [
        'fill 0 0 0 40 40 40 air',
        'Too many blocks in the specified area (maximum 32768, specified 68921)',
      ],
      ['setblock 48 64 0 stone', 'That position is not loaded'],
      ['forceload add 48 0', 'Marked chunk [3, 0] in minecraft:overworld to be force loaded'],
      ['setblock 48 64 0 stone', 'Changed the block at 48, 64, 0'],
      ['setblock 0 320 0 stone', 'That position is out of this world!'],
    ]))

  test('selectors filter by type, name, distance and volume', () =>
    expectReplies([
      ['summon pig 20 64 20 {NoAI:1b,Health:3f}', 'Summoned new Pig'],
      ['summon cow 24 64 20 {NoAI:1b}', 'Summoned new Cow'],
      ['execute if entity @e[x=20,y=64,z=20,dx=9,dy=0,dz=0]', 'Test passed, count: 2'],
      ['execute unless entity @e[x=20,y=64,z=20,distance=..2,type=!pig]', 'Test passed'],
      ['data get entity @e[name=Pig,limit=1] Health', 'Pig has the following entity data: 3.0f'],
      [
        'data get entity @e[type=cow,limit=1] Pos',
        'Cow has the following entity data: [24.5d, 64.0d, 20.5d]',
      ],
      ['data get entity @e Pos', /^Only one entity is allowed/],
      ['kill @e[type=!player]', 'Killed 2 entities'],
      ['kill @e[type=cow]', 'No entity was found'],
    ]))

  test('bad commands are explained and do nothing', () =>
    expectReplies([
      ['constructor', 'Unknown or incomplete command, see below for errorconstructor<--[HERE]'],
      ['setblock 0 70 0 ston', /^Unknown block type 'minecraft:ston'/],
      ['setblock 0 70 0 chest[facing=up]', /does not accept 'up' for facing property/],
      ['setblock 0 70 0 chest{Items:[', /^Expected/],
      ['setblock 0 70 0 stone now', /^Incorrect argument for command/],
      ['setblock 0 70', /^Incomplete \(expected 3 coordinates\)/],
      ['summon dragon', /^Can't find element 'minecraft:dragon'/],
      ['summon item 0 70 0 {Item:{id:{}}}', 'Unable to summon entity'],
      ['give nobody dirt', 'No player was found'],
      ['gamerule keepInventory maybe', /^Invalid boolean/],
      ['execute if block 0 70 0 air', 'Test passed'],
    ]))

  test('freezing stops the clock and falling sand', async () => {
    await expectReplies([
      ['tick freeze', 'The game is frozen'],
      ['time set noon', 'Set the time to 6000'],
      ['setblock -9 66 -9 sand', /^Changed/],
    ])
    const bot = await world.join('waiter')
    await until(() => bot.received.filter(({ packet }) => packet === 'update_time').length > 2)
    bot.quit()
    await expectReplies([
      ['time query daytime', 'The time is 6000'],
      ['execute if block -9 66 -9 sand', 'Test passed'],
      ['tick unfreeze', 'The game is running normally'],
    ])
    await until(async () => (await world.run('execute if block -9 64 -9 sand')) === 'Test passed')
  })

  test('players see and hear each other, and only operators give orders', async () => {
    const alice = await world.join('alice', { version: false })
    const bob = await world.join('bob')
    await expectReplies([
      ['list', 'There are 2 of a max of 100 players online: alice, bob'],
      ['tp alice 3 64 -3', 'Teleported alice to 3.500000, 64.000000, -2.500000'],
      ['give alice iron_pickaxe 2', 'Gave 2 [Iron Pickaxe] to alice'],
      ['clear alice iron_pickaxe 1', 'Removed 1 item(s) from player alice'],
      ['clear alice iron_pickaxe 0', 'Found 1 matching item(s) on player alice'],
      ['clear bob', 'No items were found on player bob'],
      ['spreadplayers -20 20 2 5 false bob', /^Spread 1 /],
      ['seed', 'Seed: [7]'],
    ])
    await until(() => bob.players.alice?.entity?.position.x === 3.5)
    await until(() => alice.players.bob?.entity?.position.x < -14)
    alice.chat('hello')
    await until(() => [alice, bob].every(({ heard }) => heard.includes('<alice> hello')))
    alice.chat('/give @s diamond')
    await until(() => alice.heard.some((line) => line.startsWith('Unknown or incomplete command')))
    await world.run('op alice')
    alice.chat('/give @s diamond')
    await until(() => alice.heard.includes('Gave 1 [Diamond] to alice'))
    bob.whisper('alice', 'psst')
    await until(() => alice.heard.includes('bob whispers to you: psst'))
    for (let line = 0; line < 20; line++) bob.chat(`line ${line}`)
    assert.match(await until(() => bob.kickedFor), /disconnect.spam/)
    await until(() => !alice.players.bob)
  })

  test('a second login kicks the first and keeps its things; a ban keeps both out', async () => {
    const first = await world.join('carol')
    await world.run('give carol apple')
    const second = await world.join('carol')
    assert.match(await until(() => first.kickedFor), /duplicate_login/)
    assert.equal(second.heldItem.name, 'apple')
    assert.equal(await world.run('ban carol griefing'), 'Banned carol: griefing')
    assert.match(await until(() => second.kickedFor), /banned/)
    const third = world.connect('carol')
    assert.match(await until(() => third.kickedFor), /griefing/)
    assert.equal(await world.run('pardon carol'), 'Unbanned carol')
  })

  test('a client of another version is told which one to use', async () => {
    const bot = world.connect('dave', { version: '1.21.3' })
    assert.match(await until(() => bot.kickedFor), /incompatible.*1\.21\.4/)
  })

  test('commands on a player and on the server answer as the game does', async () => {
    const erin = await world.join('erin')
    await expectReplies([
      ['gamemode creative erin', "Set erin's game mode to Creative Mode"],
      ['damage erin 3', 'Target is invulnerable to the given damage type'],
      ['gamemode survival erin', "Set erin's game mode to Survival Mode"],
      ['damage erin 3', 'Applied 3.0 damage to erin'],
      ['effect give erin haste 10 1', 'Applied effect Haste to erin'],
      ['effect clear erin haste', 'Removed effect Haste from erin'],
      ['effect clear erin', 'Target has no effects to remove'],
      ['item replace entity erin hotbar.2 with coal 5', 'Replaced a slot on erin with [Coal]'],
      [
        'spawnpoint erin 1 64 2',
        'Set spawn point to 1, 64, 2 [0.0] in minecraft:overworld for erin',
      ],
      ['op erin', 'Made erin a server operator'],
      ['deop erin', 'Made erin no longer a server operator'],
      ['deop erin', 'Nothing changed. The player is not an operator'],
      ['difficulty hard', 'The difficulty has been set to Hard'],
      ['difficulty', 'The difficulty is Hard'],
      ['gamerule keepInventory true', 'Gamerule keepInventory is now set to: true'],
      ['save-all', 'Saving the game (this may take a moment!)Saved the game'],
      ['say ready', ''],
      ['kill erin', 'Killed erin'],
    ])
    await until(() => erin.heard.includes('[Rcon] ready'))
    await until(() => erin.health === 20 && erin.entity.position.z === 2.5)
    await expectReplies([
      ['clear erin coal 0', 'Found 5 matching item(s) on player erin'],
      ['kick erin enough', 'Kicked erin: enough'],
    ])
    assert.match(await until(() => erin.kickedFor), /enough/)
  })

  test('a zombie burns at noon, and leaves in peaceful', async () => {
    await world.run('time set noon')
    await world.run('summon zombie -20 64 -20 {NoAI:1b}')
    const fire = () => world.run('data get entity @e[type=zombie,limit=1] Fire')
    await until(async () => /: [1-9]/.test(await fire()))
    await world.run('difficulty peaceful')
    await until(async () => (await fire()) === 'No entity was found')
  })

  test('an animal far from everyone still falls when its ground goes', async () => {
    await world.run('forceload add 800 800')
    await world.run('summon cow 808 64 808 {Tags:["far"]}')
    const ask = (path) => world.run(`data get entity @e[tag=far,limit=1] ${path}`)
    await until(async () => (await ask('OnGround')).endsWith('1b'))
    await world.run('fill 800 62 800 815 63 815 air')
    await until(async () => (await ask('Pos[1]')).endsWith('62.0d'))
  })

  test('a newcomer stands on top of what was built on the spawn', async () => {
    await world.run('fill 0 64 0 0 66 0 stone')
    assert.equal((await world.join('fred')).entity.position.y, 67)
  })

  test('one who leaves while dead can respawn on return', async () => {
    const first = await world.join('gina', { respawn: false })
    await world.run('kill gina')
    await until(() => first.health === 0)
    first.quit()
    assert.equal((await world.join('gina')).health, 20)
  })
})
