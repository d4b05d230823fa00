const { touching } = require('../entities/physics')
const { MIN_Y } = require('../geometry')
const { hurt } = require('./damage')

const SAFE_FALL = 3
const VOID_Y = MIN_Y - 64
const STOPS_A_FALL = ['water', 'ladder', 'vine', 'scaffolding', 'cobweb', 'powder_snow']

/** The share of the damage that a soft floor lets through. @type {Record<string, number>} */
const CUSHIONS = { hay_block: 0.2, honey_block: 0.2, slime_block: 0 }

/** @param {Living} being */
function land(being) {
  const cell = being.position.offset(0, -0.2, 0).floored()
  const floor = being.game.block(cell).name
  const distance = being.fallDistance * (floor.endsWith('_bed') ? 0.5 : 1)
  const damage = (distance - SAFE_FALL - being.level('jump_boost')) * (CUSHIONS[floor] ?? 1)
  if (being.type !== 'chicken') hurt(being, Math.ceil(damage), { type: 'fall' })
  being.game.emit('landed', being, cell)
  being.fallDistance = 0
}

/** Call after each move. As in the game, the step that lands is not counted. @param {Living} being @param {number} rise */
function trackFall(being, rise) {
  if (being.fallDistance > 0) {
    const around = touching(being)
    if (around.has('lava')) being.fallDistance /= 2
    if (being.level('slow_falling') || STOPS_A_FALL.some((name) => around.has(name)))
      being.fallDistance = 0
    if (being.onGround) land(being)
  }
  if (!being.onGround) being.fallDistance = rise > 0 ? 0 : being.fallDistance - rise
}

/** @param {Game} game */
function install(game) {
  game.on('moved', (player, delta) => trackFall(player, delta.y))
  game.everyLivingTick((being) => {
    if (being.position.y < VOID_Y) hurt(being, 4, { type: 'out_of_world' })
  })
}

module.exports = { install, trackFall }
