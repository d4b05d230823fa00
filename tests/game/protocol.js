// Has the real bridge act on a stand-in server of one game version, and prints what that server
// read. The server knows no rules but how each generation of the protocol answers a click.
const { once } = require('node:events')
const { createRequire } = require('node:module')

const [directory, version, named = null] = process.argv.slice(2)
// The very copies of the libraries that the bridge loads.
const load = createRequire(`${directory}/`)
const mineflayer = load('mineflayer')
const protocol = load('minecraft-protocol')
const { Vec3 } = load('vec3')
const { Dispatcher } = load('./bot/rpc/dispatcher')
const registry = load('prismarine-registry')(version)
const Chunk = load('prismarine-chunk')(registry)
const Item = load('prismarine-item')(registry)

const HOST = '127.0.0.1'
const [BOT, COW] = [1, 2]
const [BREAD, LOCKED] = [36, 9]
const received = []
let ignoresClicks = false

const stack = (name, count) => new Item(registry.itemsByName[name].id, count)
const stateOf = (name) => registry.blocksByName[name].defaultState

function serveWindow(client) {
  const slots = Array(46).fill(null)
  slots[BREAD] = stack('bread', 5)
  let cursor = null
  let unacknowledged
  const sendSlot = (windowId, slot, item) =>
    client.write('set_slot', { windowId, stateId: 0, slot, item: Item.toNotch(item) })
  const sendAll = () => {
    const [items, carriedItem] = [slots.map((item) => Item.toNotch(item)), Item.toNotch(cursor)]
    client.write('window_items', { windowId: 0, stateId: 0, items, carriedItem })
  }
  client.on('transaction', ({ action }) => {
    if (action === unacknowledged) unacknowledged = undefined
  })
  client.on('window_click', ({ slot, mode, action, stateId, item, cursorItem }) => {
    if (ignoresClicks || unacknowledged !== undefined) return
    // Paper and its plugins send windows that no click has asked for.
    if (slot === BREAD) sendAll()
    const [before, isSwap] = [slots[slot] ?? null, mode === 0 && slot >= 0 && slot !== LOCKED]
    if (isSwap) [cursor, slots[slot]] = [slots[slot], cursor]
    if (registry.supportFeature('stateIdUsed')) {
      if (stateId !== 0) sendAll()
    } else if (registry.supportFeature('transactionPacketExists')) {
      const accepted = Item.equal(Item.fromNotch(item), before)
      client.write('transaction', { windowId: 0, action, accepted })
      if (accepted) return
      unacknowledged = action
      sendAll()
      sendSlot(-1, -1, cursor)
    } else {
      if (isSwap) sendSlot(0, slot, slots[slot])
      if (!Item.equal(Item.fromNotch(cursorItem), cursor)) sendSlot(-1, -1, cursor)
    }
  })
  sendAll()
}

function serve(client) {
  client.on('packet', (fields, { name }) => received.push({ name, fields }))
  const setBlock = (location, name) =>
    client.write('block_change', { location, type: stateOf(name) })
  client.on('block_dig', ({ status, location }) => status === 2 && setBlock(location, 'air'))
  client.on('block_place', ({ location }) => setBlock({ ...location, y: location.y + 1 }, 'dirt'))
  client.on('client_command', ({ actionId }) => {
    if (actionId === 'request_stats') client.write('statistics', { entries: [] })
  })
  client.on('use_item', () => client.write('entity_status', { entityId: BOT, entityStatus: 9 }))
  client.write('login', { ...registry.loginPacket, entityId: BOT, gameMode: 0 })
  const rest = { dx: 0, dy: 0, dz: 0, yaw: 0, pitch: 0, teleportId: 1 }
  const flags = registry.version['>=']('1.21.3') ? {} : 0
  client.write('position', { x: 8.5, y: 64, z: 8.5, flags, ...rest })
  serveWindow(client)
  client.write('update_health', { health: 20, food: 10, foodSaturation: 0 })
}

/** Tells of a death as this version's server does. */
function kill(client) {
  const text = 'alice drowned'
  const isNbt = registry.supportFeature('chatPacketsUseNbtComponents')
  const message = isNbt ? { type: 'string', value: text } : JSON.stringify({ text })
  const name = registry.version['>=']('1.17') ? 'death_combat_event' : 'combat_event'
  client.write(name, { event: 2, playerId: BOT, entityId: -1, message })
  client.write('update_health', { health: 0, food: 10, foodSaturation: 0 })
}

/** The bot's surroundings are handed to it, since only what it writes is in question. */
function furnish(bot) {
  const chunk = new Chunk({ minY: bot.game.minY, worldHeight: bot.game.height })
  const set = (x, y, z, name) => chunk.setBlockStateId(new Vec3(x, y, z), stateOf(name))
  for (let cell = 0; cell < 256; cell++) set(cell >> 4, 63, cell & 15, 'stone')
  set(10, 64, 8, 'oak_leaves')
  set(8, 64, 6, 'dandelion')
  set(6, 63, 8, 'crafting_table')
  bot.world.setColumn(0, 0, chunk)
  bot.entities[COW] = { id: COW, position: new Vec3(8.5, 64, 10), width: 0.9, height: 1.4 }
}

async function main() {
  const server = protocol.createServer({ host: HOST, port: 0, version, 'online-mode': false })
  server.on('playerJoin', serve).on('error', fail)
  server.on('connection', (client) => client.on('error', fail))
  await once(server, 'listening')
  const { createBot } = mineflayer
  mineflayer.createBot = (options) => {
    const bot = createBot(options).on('error', fail)
    return bot.once('spawn', () => furnish(bot))
  }
  const bridge = new Dispatcher()
  const call = (name, args = {}) => bridge.handle(name, { args })
  const { port } = server.socketServer.address()
  const login = { host: HOST, port, username: 'alice', auth: 'offline', viewDistance: 2 }
  await call('join', { login: { ...login, version: named } })
  async function event(wanted) {
    for (let after = 0; ; ) {
      for (const one of await call('events', { after })) {
        if (one.type === 'left') fail(JSON.stringify(one))
        if (one.type === wanted) return one
        after = one.number
      }
    }
  }
  await event('joined')
  const click = (...slots) => call('click', { id: 0, clicks: slots.map((slot) => [slot, 0, 0]) })
  const answers = {
    taken: await click(BREAD),
    refused: await click(LOCKED),
    moved: await click(10, 10, 37),
    dig: await call('dig', { cell: [10, 64, 8], name: 'oak_leaves' }),
    instant: await call('dig', { cell: [8, 64, 6], name: 'dandelion' }),
    place: await call('place', { cell: [6, 64, 8] }),
    select: await call('select', { slot: 1 }),
    eat: await call('eat'),
    attack: await call('attack', { id: COW, interval: 0, ticks: 20 }),
    said: await call('joinCommand', { line: 'hello' }),
    command: await call('joinCommand', { line: '/list' }),
    state: await call('state', { confirmed: true }),
  }
  ignoresClicks = true
  answers.unanswered = await call('state', { afresh: true }).catch((error) => error.code)
  for (const client of Object.values(server.clients)) if (client.state === 'play') kill(client)
  answers.death = await event('death')
  const text = JSON.stringify({ answers, received }, (_, v) => (typeof v === 'bigint' ? `${v}` : v))
  process.stdout.write(text, () => process.exit(0))
}

function fail(error) {
  console.error(error)
  process.exit(1)
}

main().catch(fail)
