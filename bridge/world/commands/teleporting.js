const { Vec3 } = require('vec3')
const { fluidIn } = require('../data/blocks')
const { jitter } = require('../data/chance')
const { translate } = require('../data/text')
const { MAX_Y, MIN_Y } = require('../geometry')
const { readCell, readCoordinate, readPoint } = require('./arguments')
const { decimal, failure } = require('./reader')
const { aboutTargets, readEntities, readEntity, readPlayers, selfOf } = require('./selectors')

const SPREAD_TRIES = 500

/** @type {Command} */
function teleport(reader, source) {
  const atPoint = () => /^(~|-?[\d.]+$)/.test(reader.peekWord())
  const start = reader.at
  let targets = atPoint() ? [selfOf(source)] : readEntities(reader, source)
  if (!reader.more) {
    reader.at = start
    targets = [selfOf(source)]
  }
  if (!atPoint()) {
    const goal = readEntity(reader, source)
    reader.end()
    for (const target of targets) target.teleport(goal.position, goal.yaw, goal.pitch)
    return aboutTargets('commands.teleport.success.entity', targets, (who) => [who, goal.name])
  }
  const point = readPoint(reader, source)
  const { yaw = 0, pitch = 0 } = source.entity ?? {}
  const rotation = reader.more
    ? [yaw, pitch].map((from) => readCoordinate(reader, from, 'double'))
    : []
  reader.end()
  for (const target of targets) target.teleport(point, ...rotation)
  const shown = point.toArray().map((at) => at.toFixed(6))
  return aboutTargets('commands.teleport.success.location', targets, (who) => [who, ...shown])
}

/** The top of a column, unless that is a fluid or fire. @param {Game} game @param {number} x @param {number} z @param {number} under */
function standingPlace(game, x, z, under) {
  let room = 0
  for (const cell = new Vec3(Math.floor(x), under + 1, Math.floor(z)); cell.y >= MIN_Y; cell.y--) {
    const block = game.block(cell)
    // What reaches the top of the world is the wall around a save.
    const isUnsafe = fluidIn(block) || block.name === 'fire' || cell.y === MAX_Y
    if (!block.isAir && room >= 2) return isUnsafe ? null : cell.offset(0.5, 1, 0.5)
    room = block.isAir ? room + 1 : 0
  }
  return null
}

/** @type {Command} */
function spreadplayers(reader, source) {
  const x = readCoordinate(reader, source.position.x, 'double', 0.5)
  const z = readCoordinate(reader, source.position.z, 'double', 0.5)
  const [apart, range] = [reader.number(0), reader.number(1)]
  const under = reader.accept('under') ? reader.integer(MIN_Y, MAX_Y + 1) : MAX_Y + 1
  reader.boolean()
  const targets = readEntities(reader, source)
  reader.end()
  const asked = [targets.length, decimal(x), decimal(z)]
  /** @type {Vec3[]} */
  const places = []
  for (let tries = 0; places.length < targets.length; tries++) {
    if (tries > SPREAD_TRIES) {
      const most = (range / Math.sqrt(targets.length)).toFixed(2)
      throw failure('commands.spreadplayers.failed.entities', ...asked, most)
    }
    const place = standingPlace(source.game, x + jitter(range), z + jitter(range), under)
    if (place && places.every((other) => other.xzDistanceTo(place) >= apart)) places.push(place)
  }
  for (const [i, target] of targets.entries()) target.teleport(places[i])
  const gaps = places.map((a) =>
    Math.min(...places.filter((b) => b !== a).map((b) => a.xzDistanceTo(b))),
  )
  const average = places.length > 1 ? gaps.reduce((a, b) => a + b) / gaps.length : 0
  return translate('commands.spreadplayers.success.entities', ...asked, average.toFixed(2))
}

/** @type {Command} */
function spawnpoint(reader, source) {
  const players = reader.more ? readPlayers(reader, source) : [selfOf(source)]
  const cell = reader.more ? readCell(reader, source) : source.position.floored()
  const angle = reader.more ? reader.number() : 0
  reader.end()
  for (const player of players) Object.assign(player, { spawnPoint: cell, spawnsAtBed: false })
  const place = [...cell.toArray(), decimal(angle), 'minecraft:overworld']
  return aboutTargets('commands.spawnpoint.success', players, (who) => [...place, who])
}

module.exports = { teleport, tp: teleport, spreadplayers, spawnpoint }
