const { translate } = require('../data/text')
const { cellsIn, grown } = require('../geometry')

const LONGEST_HOVER_TICKS = 80
const SLOWEST_FALL = -0.03125

/** @param {Player} player */
function isInOpenAir(player) {
  const box = grown(player.box(), 0.0625)
  return cellsIn(box.with(1, box[1] - 0.55)).every((cell) => player.game.block(cell).isAir)
}

/** Kicks a player whose last word for four seconds is that it is in the air and not falling. @param {Game} game */
function install(game) {
  /** @type {WeakMap<Player, number>} */
  const since = new WeakMap()
  game.on('moved', (player, delta) => {
    if (delta.y < SLOWEST_FALL || !isInOpenAir(player)) since.delete(player)
    else if (!since.has(player)) since.set(player, game.ticks)
  })
  game.everyPlayerTick((player) => {
    if (!player.mortal || player.level('levitation')) since.delete(player)
    if (game.ticks - (since.get(player) ?? Infinity) > LONGEST_HOVER_TICKS)
      player.connection.kick(translate('multiplayer.disconnect.flying'))
  })
}

module.exports = { install }
