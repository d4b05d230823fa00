/** @param {Game} game */
const timePacket = ({ gameTime, dayTime, gamerules }) => ({
  age: BigInt(gameTime),
  time: BigInt(dayTime),
  tickDayTime: gamerules.doDaylightCycle,
})

/** @param {Game} game */
function install(game) {
  game.everyWorldTick(() => {
    game.gameTime++
    if (game.gamerules.doDaylightCycle) game.dayTime++
    game.updates.runDue()
  })
  game.everyTick(() => {
    if (game.ticks % 20 === 0) game.broadcast('update_time', timePacket(game))
  })
}

module.exports = { install, timePacket }
