// Joins as a bot, and times both block searches on the same chunks.
const { once } = require('node:events')
const { setTimeout: pause } = require('node:timers/promises')
const { RunningCalls } = require('../bridge/bot/rpc/calls')
const { Events } = require('../bridge/bot/rpc/events')
const { search } = require('../bridge/bot/sensing/block-search')
const { Session } = require('../bridge/bot/connection/session')

const RADIUS = 64
const ALL = 100_000

function timed(runs, find) {
  const times = []
  let found
  for (let run = 0; run < runs; run++) {
    const began = performance.now()
    found = find()
    times.push(performance.now() - began)
  }
  return { ms: times.sort((a, b) => a - b)[runs >> 1], found }
}

/** The truth, by looking at every block. */
function everyOne(terrain, [x, y, z], name) {
  const found = []
  for (let dx = -RADIUS; dx <= RADIUS; dx++) {
    for (let dz = -RADIUS; dz <= RADIUS; dz++) {
      for (let dy = -RADIUS; dy <= RADIUS; dy++) {
        const isMeant =
          Math.hypot(dx, dy, dz) <= RADIUS && terrain.at(x + dx, y + dy, z + dz).name === name
        if (isMeant) found.push(String([x + dx, y + dy, z + dz]))
      }
    }
  }
  return found
}

async function main([host, port, ...names]) {
  const events = new Events()
  const login = { host, port: Number(port), username: 'seeker', auth: 'offline', viewDistance: 6 }
  const session = new Session(login, new RunningCalls(), events)
  session.connect()
  while (!session.joined) await once(events, 'added')
  await session.chunks.waitUntilLoaded(96, new AbortController().signal)
  const { bot, chunks } = session
  const centre = bot.entity.position.floored().toArray()
  for (const name of names) {
    const query = { names: [name], centre, nearest_to: centre, radius: RADIUS, limit: ALL }
    const options = {
      matching: bot.registry.blocksByName[name].id,
      maxDistance: RADIUS,
      count: ALL,
    }
    const ours = timed(21, () => search(chunks.terrain(), bot.registry, query))
    await pause(50)
    const peer = timed(3, () => bot.findBlocks(options))
    const truth = everyOne(chunks.terrain(), centre, name)
    const missed = (cells) => truth.filter((cell) => !cells.includes(cell)).length
    console.log(
      `${name}, ${truth.length} there: ${ours.ms.toFixed(2)} ms, ` +
        `${missed(ours.found.map((one) => String(one.slice(1))))} missed; ` +
        `findBlocks ${peer.ms.toFixed(0)} ms, ` +
        `${missed(peer.found.map((one) => String(one.toArray())))} missed; ` +
        `${(peer.ms / ours.ms).toFixed(0)} times as fast`,
    )
  }
  process.exit(0)
}

main(process.argv.slice(2))
