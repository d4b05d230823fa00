const { chase, strike } = require('../entities/chasing')

const DAMAGE = 3

/** @param {Game} game */
function install(game) {
  game.everyMobTick(['zombie'], (zombie) => {
    if (!zombie.target) return
    chase(zombie, zombie.target)
    strike(zombie, DAMAGE)
  })
}

module.exports = { install }
