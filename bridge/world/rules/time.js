/** @param {Game} game */
const timePacket = ({ gameTime, dayTime, gamerules }) => ({
  age: BigInt(gameTime),
  time: BigInt(dayTime),
  tickDayTime: gamerules.doDaylightCycle,
})

/** @param {Game} game */
const tickingState = ({ pacer, frozen }) => ({ tick_rate: pacer.rate, is_frozen: frozen })

/** @param {Game} game */
function install(game) {
  game.everyWorldTick(() => {
    game.gameTime++
    if (game.gamerules.doDaylightCycle) game.dayTime++
    game.updates.runDue()
  })
  game.everyTick(() => {
    if ((game.isRunning ? game.gameTime : game.ticks) % 20 === 0)
      game.broadcast('update_time', timePacket(game))
  })
}

module.exports = { install, tickingState, timePacket }
