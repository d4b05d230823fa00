const { touching } = require('../entities/physics')
const { hurt } = require('./damage')

const FULL = 20
/** Starving stops at this health. @type {Record<string, number>} */
const STARVING_FLOOR = { peaceful: 10, easy: 10, normal: 1, hard: 0 }

/** Ticks towards the next healing or starving. @type {WeakMap<Player, number>} */
const timers = new WeakMap()

/** @param {Player} player @param {number} food @param {number} saturation */
function feed(player, food, saturation) {
  player.food = Math.min(FULL, player.food + food)
  player.saturation = Math.min(player.food, player.saturation + saturation)
}

/** @param {Player} player */
function digest(player) {
  player.tire(0.005 * player.level('hunger'))
  feed(player, player.level('saturation'), 2 * player.level('saturation'))
  if (player.exhaustion <= 4) return
  player.exhaustion -= 4
  if (player.saturation > 0) player.saturation = Math.max(0, player.saturation - 1)
  else if (player.game.difficulty !== 'peaceful') player.food = Math.max(0, player.food - 1)
}

/** @param {Player} player */
function healOrStarve(player) {
  const { game, food, saturation } = player
  const healing =
    game.gamerules.naturalRegeneration && food >= 18 && player.health < player.maxHealth
  const sated = food === FULL && saturation > 0
  const timer = healing || food === 0 ? (timers.get(player) ?? 0) + 1 : 0
  const due = timer >= (sated ? 10 : 80)
  timers.set(player, due ? 0 : timer)
  if (!due) return
  if (healing) {
    const spent = sated ? Math.min(saturation, 6) : 6
    player.heal(spent / 6)
    player.tire(spent)
  } else if (player.health > STARVING_FLOOR[game.difficulty]) hurt(player, 1, { type: 'starve' })
}

/** Walking is free. @param {Player} player @param {Vec3} delta @param {boolean} wasOnGround */
function tireFromMoving(player, delta, wasOnGround) {
  if (delta.norm() === 0) return
  if (wasOnGround && !player.onGround && delta.y > 0) player.tire(player.sprinting ? 0.2 : 0.05)
  if (touching(player).has('water')) player.tire(0.01 * delta.norm())
  else if (player.sprinting && player.onGround) player.tire(0.1 * Math.hypot(delta.x, delta.z))
}

/** @param {Game} game */
function install(game) {
  game.on('moved', tireFromMoving)
  game.everyPlayerTick((player) => {
    if (game.difficulty === 'peaceful' && game.gamerules.naturalRegeneration) {
      if (player.age % 20 === 0) player.heal(1)
      if (player.age % 10 === 0) feed(player, 1, 0.5)
    }
    digest(player)
    healOrStarve(player)
  })
}

module.exports = { install, feed }
