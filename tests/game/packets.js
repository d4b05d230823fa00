// Sends packets that are given as bytes to the real bridge, and prints what the bot made of each.
// The library's server only carries out the login. It has a thread of its own, or the bot would
// share the packet definitions that it has compiled.
const { once } = require('node:events')
const { createRequire } = require('node:module')
const { Worker, isMainThread, parentPort } = require('node:worker_threads')

const [directory, version, given] = process.argv.slice(2)
const load = createRequire(`${directory}/`)
load('./tuning')
const protocol = load('minecraft-protocol')
const { entitiesOf } = load('./bot/sensing/state')

const HOST = '127.0.0.1'

async function serve() {
  const data = load('minecraft-data')(version)
  const server = protocol.createServer({ host: HOST, port: 0, version, 'online-mode': false })
  await once(server, 'listening')
  parentPort.postMessage(server.socketServer.address().port)
  const [client] = await once(server, 'playerJoin')
  client.on('error', fail)
  client.write('login', { ...data.loginPacket, entityId: 1, gameMode: 0 })
  const rest = { dx: 0, dy: 0, dz: 0, yaw: 0, pitch: 0, teleportId: 1 }
  const flags = data.version['>=']('1.21.3') ? {} : 0
  client.write('position', { x: 8.5, y: 64, z: 8.5, flags, ...rest })
  client.write('update_health', { health: 20, food: 20, foodSaturation: 0 })
  parentPort.on('message', (packets) => {
    for (const packet of packets) client.writeRaw(Buffer.from(packet, 'hex'))
    client.write('experience', { experienceBar: 0, level: 0, totalExperience: 0 })
  })
}

function observe(session) {
  const { bot, danger } = session
  return {
    items: bot.inventory.slots.flatMap((item) => (item ? [[item.type, item.count]] : [])),
    velocity: bot.entity.velocity.toArray(),
    kinds: Object.fromEntries(entitiesOf(session).map(({ name, kind }) => [name, kind])),
    unreadable: session.unreadable.splice(0).map(({ name, error }) => `${name}: ${error}`),
    threat: danger.present()?.entity ?? null,
  }
}

async function play() {
  const server = new Worker(__filename, { argv: process.argv.slice(2) })
  const { Session } = load('./bot/connection/session')
  const [port] = await once(server, 'message')
  const login = { host: HOST, port, username: 'alice', auth: 'offline', viewDistance: 2, version }
  const calls = { stop() {}, interrupt() {} }
  const events = { add: (type, fields) => type === 'left' && fail(fields) }
  const session = new Session(login, calls, events)
  session.connect()
  const { bot } = session
  await new Promise((resolve) => bot.once('spawn', resolve))
  const Chunk = load('prismarine-chunk')(bot.registry)
  bot.world.setColumn(0, 0, new Chunk({ minY: bot.game.minY, worldHeight: bot.game.height }))
  // With no ticks, the velocity stays as a packet left it.
  bot.physicsEnabled = false
  // But mineflayer takes an explosion's push only while its physics is on.
  bot._client.prependListener('explosion', () => Object.assign(bot, { physicsEnabled: true }))
  bot._client.on('explosion', () => Object.assign(bot, { physicsEnabled: false }))
  const mobs = new Set(['zombie', 'spider', 'cave_spider', 'piglin'])
  Object.assign(session.knownNames, { hostile: mobs, living: mobs })
  session.danger.enabled = true

  const seen = {}
  for (const [label, packets] of Object.entries(JSON.parse(given))) {
    bot.inventory.slots.fill(null)
    bot.entity.velocity.set(0, 0, 0)
    const whenRead = new Promise((resolve) => bot.once('experience', resolve))
    server.postMessage(packets)
    await whenRead
    seen[label] = observe(session)
  }
  process.stdout.write(JSON.stringify(seen), () => process.exit(0))
}

function fail(error) {
  console.error(error)
  process.exit(1)
}

console.log = console.error
setTimeout(() => fail('The bot stopped reading packets.'), 60_000)
if (isMainThread) play().catch(fail)
else serve()
