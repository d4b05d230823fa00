/** @import { Container, Game, Player, Vec3 } from '../types' */
const { dropFromBlock } = require('../entities/dropped-item')
const { blockKey } = require('../geometry')
const { staysInReach } = require('./reach')

/** @type {Record<string, number>} */
const SIZES = { chest: 27, trapped_chest: 27, barrel: 27, furnace: 3, smoker: 3, blast_furnace: 3 }

/** @param {Game} game @param {Vec3} position */
const containerAt = (game, position) => game.containers.get(blockKey(position))

/** @param {Player} player @param {Container} container */
const canKeepOpen = (player, container) =>
  containerAt(player.game, container.position) === container &&
  staysInReach(player, container.position)

/** A container comes and goes with its block, and spills when broken. @param {Game} game */
function install(game) {
  game.on('blockReplaced', (position, before, { name }) => {
    if (before.name in SIZES) {
      for (const stack of containerAt(game, position)?.items ?? []) {
        if (stack) dropFromBlock(game, position, stack)
      }
      game.containers.delete(blockKey(position))
    }
    if (name in SIZES) {
      game.containers.set(blockKey(position), {
        name,
        position,
        items: new Array(SIZES[name]).fill(null),
      })
    }
  })
}

module.exports = { install, containerAt, canKeepOpen }
