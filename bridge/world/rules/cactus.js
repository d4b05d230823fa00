const { touching } = require('../entities/physics')
const { hurt } = require('./damage')

/** A cactus is narrower than its cell, so whoever leans on it is inside. @param {Game} game */
function install(game) {
  game.everyLivingTick((being) => {
    if (touching(being).has('cactus')) hurt(being, 1, { type: 'cactus' })
  })
}

module.exports = { install }
