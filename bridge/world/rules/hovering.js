/** @import { Game, Player } from '../types' */
const { translate } = require('../data/text')
const { cellsIn, grown } = require('../geometry')

const LONGEST_HOVER_TICKS = 80
const SLOWEST_FALL = -0.03125

/** @param {Player} player */
function isInOpenAir(player) {
  const box = grown(player.box(), 0.0625)
  return cellsIn(box.with(1, box[1] - 0.55)).every((cell) => player.game.block(cell).isAir)
}

/** Kicks a player who stays in the air without falling. @param {Game} game */
function install(game) {
  /** @type {WeakMap<Player, number>} */
  const since = new WeakMap()
  game.on('moved', (player, delta) => {
    const hovering =
      player.mortal && delta.y >= SLOWEST_FALL && !player.level('levitation') && isInOpenAir(player)
    if (!hovering) return void since.delete(player)
    const start = since.get(player) ?? game.ticks
    since.set(player, start)
    if (game.ticks - start > LONGEST_HOVER_TICKS)
      player.connection.kick(translate('multiplayer.disconnect.flying'))
  })
}

module.exports = { install }
