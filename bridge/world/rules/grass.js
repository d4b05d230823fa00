// Grass spreads to lit dirt, and dies under a block or under water.
const { blockNamed, blockOf, fluidIn, perState, stateOf } = require('../data/blocks')
const { between } = require('../data/chance')
const { MAX_LIGHT } = require('../data/light')
const { brightnessAt } = require('./light')

const DIRT = stateOf('dirt')
const LIGHT_TO_SPREAD = 9
const TRIES = 4

const smothers = perState((block) => block.info.filterLight === MAX_LIGHT || !!fluidIn(block))

/** @param {Game} game */
function install(game) {
  const { terrain } = game
  game.updates.onRandomTick(
    ({ name }) => name === 'grass_block',
    (position) => {
      const { x, y, z } = position
      if (smothers(terrain.get(x, y + 1, z))) return void game.setBlock(position, blockOf(DIRT))
      for (let tries = 0; tries < TRIES; tries++) {
        const to = position.offset(between(-1, 1), between(-3, 1), between(-1, 1))
        const isNextDoor = to.x >> 4 !== x >> 4 || to.z >> 4 !== z >> 4
        if (isNextDoor && !game.isLoaded(to)) continue
        if (terrain.get(to.x, to.y, to.z) !== DIRT) continue
        if (smothers(terrain.get(to.x, to.y + 1, to.z))) continue
        if (brightnessAt(game, position.offset(0, 1, 0), LIGHT_TO_SPREAD) < LIGHT_TO_SPREAD) return
        const snowy = game.blockBeside(to, 'up').name.includes('snow')
        game.setBlock(to, blockNamed('grass_block', { snowy }))
      }
    },
  )
}

module.exports = { install }
