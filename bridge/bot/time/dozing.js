// Lets the physics of a bot that stands still, and has nothing to do, run in batches of ticks.
const { clock } = require('./clock')

const STILL_TICKS = 40

/** @param {Session} session */
function dozeWhileIdle({ bot, turns }) {
  let [stillTicks, place] = [0, bot.entity.position.clone()]
  bot.on('physicsTick', () => {
    const { position, onGround } = bot.entity
    if (turns.isIdle && onGround && position.equals(place)) stillTicks++
    else [stillTicks, place] = [0, position.clone()]
    clock.isDozing = stillTicks >= STILL_TICKS
  })
}

module.exports = { dozeWhileIdle }
