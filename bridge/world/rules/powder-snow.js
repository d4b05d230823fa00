// Seven seconds in powder snow freeze whoever wears no leather.
const { touching } = require('../entities/physics')
const { hurt } = require('./damage')

const FROZEN_TICKS = 140
const HURT_EVERY_TICKS = 40
const THAWING_RATE = 2

/** @param {Game} game */
function install(game) {
  game.everyLivingTick((being) => {
    const isInside = touching(being).has('powder_snow')
    if (!isInside && being.frozenTicks === 0) return
    const armour = being.equipment().slice(2)
    const isChilled = isInside && !armour.some((piece) => piece?.name.startsWith('leather_'))
    const ticks = being.frozenTicks + (isChilled ? 1 : -THAWING_RATE)
    being.frozenTicks = Math.max(0, Math.min(FROZEN_TICKS, ticks))
    being.show('ticks_frozen', 'int', being.frozenTicks, 0)
    if (isInside) being.fireTicks = 0
    if (being.frozenTicks === FROZEN_TICKS && being.age % HURT_EVERY_TICKS === 0)
      hurt(being, 1, { type: 'freeze' })
  })
}

module.exports = { install }
