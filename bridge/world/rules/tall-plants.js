// Sugar cane and cactus gain a block at every sixteenth random tick, up to three blocks high.
const { blockNamed } = require('../data/blocks')

const LAST_AGE = 15
const MAX_HEIGHT = 3

/** @param {Game} game */
function install(game) {
  game.updates.onRandomTick(
    ({ name }) => name === 'sugar_cane' || name === 'cactus',
    (position, { name, props }) => {
      const isFullGrown = game.block(position.offset(0, 1 - MAX_HEIGHT, 0)).name === name
      if (isFullGrown || !game.blockBeside(position, 'up').isAir) return
      const age = Number(props.age)
      if (age === LAST_AGE) game.setBlock(position.offset(0, 1, 0), blockNamed(name))
      game.setProps(position, { age: age === LAST_AGE ? 0 : age + 1 })
    },
  )
}

module.exports = { install }
