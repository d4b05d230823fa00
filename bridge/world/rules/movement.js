// Clients move themselves; the server replays each move and puts back a player who could not have made it.

const { Vec3 } = require('vec3')
const { translate } = require('../data/text')
const { allowedMotion, obstaclesIn } = require('../entities/physics')
const { grown, overlaps } = require('../geometry')
const log = require('../log')
const { hasNewCollision } = require('./paper/collisions')
const { isSpeeding } = require('./speeding')

const TOLERANCE = 0.25
const STEP_HEIGHT = 0.6
const RESEND_TELEPORT_TICKS = 20

/** @param {Player} player @param {Vec3} target */
function entersBlock(player, target) {
  const before = grown(player.box(), -1e-5)
  const entered = obstaclesIn(player.game, grown(player.box(target), -1e-5))
  return entered.some((obstacle) => !overlaps(obstacle, before))
}

/** @param {Player} player @param {Vec3} target @returns {string | null} what was wrong */
function objectionTo(player, target) {
  const delta = target.minus(player.position)
  if (isSpeeding(player, target)) return 'moved too quickly'
  if (player.gameMode === 'spectator' || delta.norm() === 0) return null
  const isPaper = player.game.settings.rules === 'paper'
  if ((isPaper ? hasNewCollision : entersBlock)(player, target)) return 'moved into a block'
  const possible = allowedMotion(player, delta, STEP_HEIGHT)
  const astray = Math.hypot(possible.x - delta.x, possible.z - delta.z) > TOLERANCE
  if (!astray || !player.mortal) return null
  // On Mojang's server, one who is already stuck in a block may leave it any way it can.
  const excused = !isPaper && obstaclesIn(player.game, grown(player.box(), -1e-5)).length > 0
  return excused ? null : 'moved wrongly'
}

/** @param {Player} player @param {any} packet */
function move(player, packet) {
  const { game, position } = player
  // Each kind of packet leaves out what has not changed.
  const { x, y, z, yaw = player.yaw, pitch = player.pitch } = { ...position, ...packet }
  if (![x, y, z, yaw, pitch].every(Number.isFinite)) {
    return player.connection.kick(translate('multiplayer.disconnect.invalid_player_movement'))
  }
  if (player.teleportedAt !== null) {
    // Paper never sends a teleport again.
    const overdue = game.ticks - player.teleportedAt > RESEND_TELEPORT_TICKS
    if (overdue && game.settings.rules === 'vanilla') player.teleport(position)
    return
  }
  const target = new Vec3(x, y, z)
  if (player.sleep) return target.distanceTo(position) > 1 ? player.teleport(position) : undefined
  const objection = objectionTo(player, target)
  if (objection) {
    log.info(`${player.name} ${objection} at ${target.floored()}`)
    return player.teleport(position, yaw, pitch)
  }
  const wasOnGround = player.onGround
  Object.assign(player, { position: target, yaw, pitch, onGround: packet.flags.onGround })
  game.emit('moved', player, target.minus(position), wasOnGround)
}

/** @param {Game} game */
function install(game) {
  for (const name of ['position', 'position_look', 'look', 'flying']) game.onAction(name, move)
  game.onPacket('player_loaded', (player) => {
    player.loadedAt = 0
  })
  game.onPacket('teleport_confirm', (player, { teleportId }) => {
    if (teleportId === player.connection.teleportId) player.teleportedAt = null
  })
  game.onAction('entity_action', (player, { actionId }) => {
    const [verb, what] = String(actionId).split('_')
    if (what === 'sprinting') player.sprinting = verb === 'start'
    if (what !== 'sneaking') return
    player.sneaking = verb === 'start'
    player.height = player.sneaking ? 1.5 : 1.8
    player.show('pose', 'pose', player.sneaking ? 5 : 0, 0)
  })
}

module.exports = { install }
