// Starts the real process and talks to it only as its users do: by RCON and as a player.
const assert = require('node:assert/strict')
const { spawn } = require('node:child_process')
const { once } = require('node:events')
const net = require('node:net')
const path = require('node:path')
const readline = require('node:readline')
const { after, before } = require('node:test')
const { setTimeout: pause } = require('node:timers/promises')
const mineflayer = require('mineflayer')
const { Vec3 } = require('vec3')

const MAIN = path.join(__dirname, '../../bridge/world/main.js')
const HOST = '127.0.0.1'
const PASSWORD = 'test-password'
const PATIENCE_MS = 40_000

// mineflayer leaves timeouts of 20 and 30 s running, which would hold each finished file open.
const { setTimeout: startTimer } = globalThis
globalThis.setTimeout = (callback, ms, ...rest) => {
  const timer = startTimer(callback, ms, ...rest)
  return ms >= 5000 ? timer.unref() : timer
}

/** Polls until `condition` gives something truthy, and returns that. */
async function until(condition) {
  const deadline = Date.now() + PATIENCE_MS
  for (;;) {
    const value = await condition()
    if (value) return value
    assert.ok(Date.now() < deadline, `never came true: ${condition}`)
    await pause(20)
  }
}

class Rcon {
  packets = []
  #unread = Buffer.alloc(0)
  #lastId = 0
  #waiting = new Map()

  constructor(port) {
    this.socket = net.connect({ port, host: HOST, noDelay: true })
    this.socket.on('error', () => {}).on('data', (bytes) => this.#read(bytes))
  }

  #read(bytes) {
    this.#unread = Buffer.concat([this.#unread, bytes])
    while (this.#unread.length >= 4 && this.#unread.length >= 4 + this.#unread.readInt32LE(0)) {
      const end = 4 + this.#unread.readInt32LE(0)
      const id = this.#unread.readInt32LE(4)
      this.packets.push({ id, text: this.#unread.toString('utf8', 12, end - 2) })
      this.#unread = this.#unread.subarray(end)
      this.#waiting.get(id)?.()
    }
  }

  send(type, text) {
    const bytes = Buffer.alloc(14 + Buffer.byteLength(text))
    bytes.writeInt32LE(bytes.length - 4, 0)
    bytes.writeInt32LE(++this.#lastId, 4)
    bytes.writeInt32LE(type, 8)
    bytes.write(text, 12)
    this.socket.write(bytes)
    return this.#lastId
  }

  /** The answer to a request of an unknown type marks the end of a split reply. */
  async run(command) {
    const id = this.send(2, command)
    await new Promise((resolve) => this.#waiting.set(this.send(100, ''), resolve))
    return this.packets.flatMap((packet) => (packet.id === id ? packet.text : [])).join('')
  }
}

class World {
  log = ''
  #bots = []
  #plots = 0

  launch(settings = {}) {
    this.process = spawn(process.execPath, [MAIN])
    this.exited = once(this.process, 'close').then(([status]) => status)
    this.process.stderr.on('data', (text) => {
      this.log += text
    })
    this.process.stdin.write(
      `${JSON.stringify({ host: HOST, rconPassword: PASSWORD, viewDistance: 2, ...settings })}\n`,
    )
    return this
  }

  async start(settings) {
    const lines = readline.createInterface({ input: this.launch(settings).process.stdout })
    const [line] = await Promise.race([once(lines, 'line'), this.exited.then(() => [])])
    assert.ok(line, `the world did not start: ${this.log}`)
    this.ready = JSON.parse(line)
    this.rcon = new Rcon(this.ready.rconPort)
    this.rcon.send(3, PASSWORD)
    return this
  }

  async stop(signal) {
    if (signal) this.process.kill(signal)
    else this.process.stdin.end()
    const status = await this.exited
    this.rcon.socket.destroy()
    for (const bot of this.#bots) bot._client.socket?.destroy()
    assert.doesNotMatch(this.log, /ERROR/)
    assert.equal(status, 0)
  }

  run(command) {
    return this.rcon.run(command)
  }

  async gameTime() {
    return Number((await this.run('time query gametime')).match(/\d+/)[0])
  }

  /** Waits for the world's own clock, which unlike the wall's slows down under load. */
  async ticks(count) {
    const end = (await this.gameTime()) + count
    await until(async () => (await this.gameTime()) >= end)
  }

  /** A bot that records its packets, its chat and why it was kicked. */
  connect(username, options) {
    const { port } = this.ready
    const bot = mineflayer.createBot({
      host: HOST,
      port,
      username,
      version: '1.21.4',
      logErrors: false,
      ...options,
    })
    Object.assign(bot, { heard: [], received: [], kickedFor: null })
    bot.on('error', () => {}).on('messagestr', (text) => bot.heard.push(text))
    // On the client, because a refusal can come before mineflayer's own plugins listen.
    for (const packet of ['disconnect', 'kick_disconnect']) {
      bot._client.on(packet, ({ reason }) => {
        bot.kickedFor = JSON.stringify(reason)
      })
    }
    bot._client.on('packet', (packet, { name }) => bot.received.push({ ...packet, packet: name }))
    // mineflayer's own answer names no pack, and Paper's rules ignore it.
    bot._client.on('add_resource_pack', ({ uuid }) => {
      if (options?.answersPack !== false)
        bot._client.write('resource_pack_receive', { uuid, result: 0 })
    })
    this.#bots.push(bot)
    return bot
  }

  async join(username, options) {
    const bot = this.connect(username, options)
    await until(() => bot.health > 0 && bot.entity.onGround && bot.blockAt(bot.entity.position))
    return bot
  }

  /** A bot on ground of its own, after some commands have been run there. */
  async plot(t, ...commands) {
    const number = ++this.#plots
    const plot = new Plot(this, await this.join(`bot${number}`), new Vec3(number * 320 + 8, 64, 8))
    t.after(() => plot.bot.quit())
    await plot.run('forceload add ~ ~')
    await plot.moveTo(0, 0, 0)
    await plot.arrange(...commands)
    return plot
  }
}

/** In its commands `~` counts from the middle of the plot, and `@s` is its bot. */
class Plot {
  constructor(world, bot, origin) {
    Object.assign(this, { world, bot, origin })
  }

  at(x, y, z) {
    return this.origin.offset(x, y, z)
  }

  block(x, y, z) {
    return this.bot.blockAt(this.at(x, y, z))
  }

  run(command) {
    const { x, y, z } = this.origin
    const line = command.replaceAll('@s', this.bot.username)
    return this.world.run(`execute positioned ${x} ${y} ${z} run ${line}`)
  }

  /** Returns once the bot has been sent all that the server had to say. */
  async settle() {
    const mark = `mark ${Math.random()}`
    await this.run(`tell @s ${mark}`)
    await until(() => this.bot.heard.some((line) => line.endsWith(mark)))
  }

  async arrange(...commands) {
    for (const command of commands)
      assert.doesNotMatch(await this.run(command), /HERE|not loaded|^No /)
    await this.settle()
  }

  async moveTo(x, y, z) {
    await this.arrange(`tp @s ~${x} ~${y} ~${z}`)
    await until(() => this.block(x, y, z) && this.bot.entity.onGround)
    await until(async () => (await this.get('OnGround')) === '1b')
  }

  async is(x, y, z, block) {
    return (await this.run(`execute if block ~${x} ~${y} ~${z} ${block}`)) === 'Test passed'
  }

  /** How many of an item the server says the bot has. */
  async count(item) {
    return Number((await this.run(`clear @s ${item} 0`)).match(/^Found (\d+)/)?.[1] ?? 0)
  }

  async get(nbtPath, holder = 'entity @s') {
    return (await this.run(`data get ${holder} ${nbtPath}`)).split(' data: ')[1]
  }

  async number(nbtPath, holder) {
    return Number.parseFloat(await this.get(nbtPath, holder))
  }

  /** How many entities on the plot a selector's options match. */
  async entities(options) {
    return Number(
      (await this.run(`execute if entity @e[distance=..30,${options}]`)).match(/\d+/)?.[0] ?? 0,
    )
  }

  dropped(item) {
    return this.entities(`nbt={Item:{id:"minecraft:${item}"}}`)
  }

  packets(name) {
    return this.bot.received.filter(({ packet }) => packet === name)
  }

  /** Sends one action, and waits until the server has dealt with it. */
  async act(name, params) {
    this.sequence = (this.sequence ?? 1000) + 1
    const { sequence } = this
    this.bot._client.write(name, { ...params, sequence })
    await until(() =>
      this.packets('acknowledge_player_digging').some((ack) => ack.sequenceId >= sequence),
    )
  }

  /** Sends what `write` writes in one piece, so that the server reads it all in one tick. */
  atOnce(write) {
    const { socket } = this.bot._client
    socket.cork()
    setImmediate(() => socket.uncork())
    return write()
  }

  dig(status, x, y, z) {
    return this.act('block_dig', { status, location: this.at(x, y, z), face: 1 })
  }

  /** Right-clicks a face of a block; the top by default. */
  use(x, y, z, direction = 1) {
    const cursor = {
      cursorX: 0.5,
      cursorY: 0.5,
      cursorZ: 0.5,
      insideBlock: false,
      worldBorderHit: false,
    }
    return this.act('block_place', { hand: 0, location: this.at(x, y, z), direction, ...cursor })
  }

  /** Right-clicks with the held item, looking level along a yaw of the game's. */
  useItem(hand = 0, yaw = 0, pitch = 0) {
    return this.act('use_item', { hand, rotation: { x: yaw, y: pitch } })
  }

  /** The nearest entity of a kind that the bot has been told of. */
  nearby(name) {
    return until(() =>
      this.bot.nearestEntity((e) => e.name === name && e.position.distanceTo(this.origin) < 30),
    )
  }

  async useMob({ id }) {
    this.bot._client.write('use_entity', { target: id, mouse: 0, hand: 0, sneaking: false })
    await this.dig(1, 0, -1, 0)
  }

  async open(x, y, z) {
    await this.use(x, y, z)
    return this.bot.currentWindow
  }

  /** A click with no prediction and a stale state id, which the server answers in full. */
  async click(slot, mouseButton, mode) {
    const window = this.bot.currentWindow ?? this.bot.inventory
    const answered = once(this.bot, `setWindowItems:${window.id}`)
    const blind = {
      windowId: window.id,
      stateId: -1,
      changedSlots: [],
      cursorItem: { itemCount: 0 },
    }
    this.bot._client.write('window_click', { ...blind, slot, mouseButton, mode })
    await answered
  }
}

/** One world for all the tests of a suite. */
function sharedWorld(settings) {
  const world = new World()
  before(() => world.start(settings))
  after(() => world.stop())
  return world
}

module.exports = { World, Rcon, sharedWorld, until, HOST, PASSWORD }
