const { chance } = require('../data/chance')
const { touching } = require('../entities/physics')
const { Mob } = require('../entities/mob')
const { isDay, seesSky } = require('./light')

const BURN_TICKS = 160
const ODDS = 0.04

/** The undead catch fire under the open sky by day. @param {Game} game */
function install(game) {
  game.everyLivingTick((mob) => {
    if (!(mob instanceof Mob && mob.species.undead) || mob.fireTicks > 0) return
    if (chance(ODDS) && isDay(game) && seesSky(game, mob.eyes) && !touching(mob).has('water'))
      mob.fireTicks = BURN_TICKS
  })
}

module.exports = { install }
