// A bed sets the respawn point. When enough players have slept for five seconds, the night is over.
const { Vec3 } = require('vec3')
const { toNbt, translate } = require('../data/text')
const { obstaclesIn } = require('../entities/physics')
const { FACES, grown, overlaps, shifted } = require('../geometry')
const { DAY_TICKS, isDay } = require('./light')
const { otherHalfSide } = require('./support')
const { timePacket } = require('./time')

const DEEP_SLEEP_TICKS = 100
const [REACH, REACH_UP] = [3, 2]
const [SAFE_DISTANCE, SAFE_HEIGHT] = [8, 5]
const MATTRESS = 0.6875
const [STANDING, SLEEPING] = [0, 2]
const WAKE_ANIMATION = 2
const SPAN = [0, 1, -1, 2, -2]
/** Where one may get up, the nearest first. */
const BEDSIDE = SPAN.flatMap((x) => SPAN.flatMap((z) => [0, -1, 1].map((y) => new Vec3(x, y, z))))
  .filter(({ x, z }) => x || z)
  .sort((a, b) => a.norm() - b.norm())

/** @param {Block} block */
const isBed = ({ name }) => name.endsWith('_bed')

/** @param {Game} game @param {Vec3} cell either of them */
function halvesOf(game, cell) {
  const block = game.block(cell)
  const other = cell.plus(FACES[otherHalfSide(block) ?? 'up'])
  return block.props.part === 'head' ? [cell, other] : [other, cell]
}

/** Where a player stands on leaving a bed, if there is room. @param {Player} player @param {Vec3} head */
function besideBed(player, head) {
  const { game } = player
  return BEDSIDE.map((step) => head.plus(step).offset(0.5, 0, 0.5)).find((point) => {
    const isFree = obstaclesIn(game, shifted([-0.3, 0.1, -0.3, 0.3, 1.8, 0.3], point)).length === 0
    return isFree && game.block(point.offset(0, -1, 0)).isCube && !isBed(game.block(point))
  })
}

/** @param {Game} game @param {Vec3} head @param {boolean} occupied */
function setOccupied(game, head, occupied) {
  if (!isBed(game.block(head))) return
  for (const cell of halvesOf(game, head)) game.setProps(cell, { occupied })
}

/** @param {Player} player */
function wake(player) {
  if (!player.sleep) return
  const { bed } = player.sleep
  player.sleep = null
  player.height = 1.8
  setOccupied(player.game, bed, false)
  player.show('pose', 'pose', STANDING, STANDING)
  player.show('sleeping_pos', 'optional_block_pos', undefined)
  player.tell('animation', { entityId: player.id, animation: WAKE_ANIMATION })
  player.teleport(besideBed(player, bed) ?? bed.offset(0.5, 1.1, 0.5))
}

/** Also sets the respawn point, if the bed can be used at all. @param {Player} player @param {Vec3[]} halves */
function objectionTo(player, halves) {
  const { game, position } = player
  const [head] = halves
  const isNear = halves.some((cell) => {
    const { x, y, z } = cell.offset(0.5, 0, 0.5).minus(position).abs()
    return Math.max(x, z) <= REACH && y <= REACH_UP
  })
  if (game.block(head).props.occupied === 'true') return 'occupied'
  if (!isNear) return 'too_far_away'
  const covers = halves.map((cell) => game.blockBeside(cell, 'up'))
  if (covers.some(({ isCube, info }) => isCube && !info.transparent)) return 'obstructed'
  if (!player.spawnPoint?.equals(head))
    game.announce(translate('block.minecraft.set_spawn'), [player])
  Object.assign(player, { spawnPoint: head, spawnsAtBed: true })
  if (isDay(game)) return 'no_sleep'
  const around = grown(shifted([0.5, 0, 0.5, 0.5, 0, 0.5], head), SAFE_DISTANCE, SAFE_HEIGHT)
  const isWatched = game.entities
    .values()
    .some((mob) => mob.info.type === 'hostile' && overlaps(mob.box(), around))
  return isWatched && player.mortal ? 'not_safe' : null
}

/** @param {BlockUse} use */
function lieDown({ player, position, block }) {
  const { game } = player
  if (!isBed(block)) return false
  const halves = halvesOf(game, position)
  if (player.sleep || !halves.every((cell) => isBed(game.block(cell)))) return true
  const objection = objectionTo(player, halves)
  if (objection) {
    const content = toNbt(translate(`block.minecraft.bed.${objection}`))
    player.send('system_chat', { content, isActionBar: true })
    return true
  }
  const [bed] = halves
  player.sleep = { bed, ticks: 0 }
  player.height = 0.2
  setOccupied(game, bed, true)
  player.show('pose', 'pose', SLEEPING, STANDING)
  player.show('sleeping_pos', 'optional_block_pos', bed)
  player.teleport(bed.offset(0.5, MATTRESS, 0.5))
  return true
}

/** @param {Game} game */
function passNight(game) {
  const players = [...game.players].filter(({ gameMode }) => gameMode !== 'spectator')
  const asleep = players.filter(({ sleep }) => sleep && sleep.ticks >= DEEP_SLEEP_TICKS).length
  const share = Number(game.gamerules.playersSleepingPercentage) / 100
  if (asleep < Math.max(1, Math.ceil(players.length * share))) return
  if (game.gamerules.doDaylightCycle) game.dayTime += DAY_TICKS - (game.dayTime % DAY_TICKS)
  game.broadcast('update_time', timePacket(game))
  for (const player of players) wake(player)
}

/** @param {Game} game */
function install(game) {
  game.blockUses.push(lieDown)
  game.onAction('entity_action', (player, { actionId }) => {
    if (actionId === 'stop_sleeping') wake(player)
  })
  game.on('hurt', (victim) => {
    for (const player of game.players) if (player === victim) wake(player)
  })
  game.everyWorldTick(() => {
    for (const player of game.players) {
      if (!player.sleep) continue
      if (isDay(game) || !isBed(game.block(player.sleep.bed))) wake(player)
      else if (++player.sleep.ticks >= DEEP_SLEEP_TICKS) passNight(game)
    }
  })
}

/** Where a player respawns by its bed, unless that has gone or is walled in. @param {Player} player */
function bedsideOf(player) {
  const { spawnPoint, game } = player
  return spawnPoint && isBed(game.block(spawnPoint)) ? besideBed(player, spawnPoint) : undefined
}

module.exports = { install, bedsideOf, wake }
