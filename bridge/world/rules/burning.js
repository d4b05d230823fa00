const { touching } = require('../entities/physics')
const { hurt } = require('./damage')

const LAVA_BURN_TICKS = 300
const FIRE_BURN_TICKS = 160

/** @param {Living} being */
function burn(being) {
  const around = touching(being)
  if (around.has('water')) being.fireTicks = 0
  if (being.fireTicks > 0) {
    if (being.fireTicks % 20 === 0 && !around.has('lava')) hurt(being, 1, { type: 'on_fire' })
    being.fireTicks = Math.max(0, being.fireTicks - 1)
  }
  if (around.has('lava')) {
    being.fireTicks = LAVA_BURN_TICKS
    hurt(being, 4, { type: 'lava' })
  } else if (around.has('fire') || around.has('soul_fire')) {
    being.fireTicks = Math.max(being.fireTicks, FIRE_BURN_TICKS)
    hurt(being, around.has('soul_fire') ? 2 : 1, { type: 'in_fire' })
  }
  const floor = being.game.block(being.position.offset(0, -0.2, 0))
  if (floor.name === 'magma_block' && being.onGround && !being.sneaking)
    hurt(being, 1, { type: 'hot_floor' })
}

/** @param {Game} game */
function install(game) {
  game.everyLivingTick(burn)
}

module.exports = { install }
