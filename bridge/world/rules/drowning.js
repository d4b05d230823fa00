const { speciesOf } = require('../data/mobs')
const { FULL_AIR } = require('../entities/living')
const { fluidAt } = require('../entities/physics')
const { Player } = require('../entities/player')
const { hurt } = require('./damage')

/** Air runs on below zero to here, then hurts and starts again from zero. */
const GASP_AT = -20

/** @param {Game} game */
function install(game) {
  game.everyLivingTick((being) => {
    if (fluidAt(game, being.eyes) !== 'water') {
      being.air = Math.min(FULL_AIR, being.air + 4)
      return
    }
    const breathes = being instanceof Player ? being.mortal : !speciesOf(being.type).undead
    if (!breathes || being.level('water_breathing') || --being.air > GASP_AT) return
    being.air = 0
    hurt(being, 2, { type: 'drown' })
  })
}

module.exports = { install }
