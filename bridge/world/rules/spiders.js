const { chance } = require('../data/chance')
const { chase, strike } = require('../entities/chasing')

const DAMAGE = 2
const LEAP = { nearest: 2, furthest: 4, speed: 0.4, odds: 1 / 5 }

/** A spider pounces from a few blocks away. @param {Game} game */
function install(game) {
  game.everyMobTick(['spider'], (spider) => {
    const { target, position, velocity } = spider
    if (!target) return
    chase(spider, target)
    strike(spider, DAMAGE)
    const distance = position.distanceTo(target.position)
    if (!spider.onGround || distance < LEAP.nearest || distance > LEAP.furthest) return
    if (!chance(LEAP.odds)) return
    const { x, z } = target.position.minus(position).scale(LEAP.speed / distance)
    velocity.set(velocity.x * 0.2 + x, LEAP.speed, velocity.z * 0.2 + z)
  })
}

module.exports = { install }
