const { cellsIn, grown } = require('../geometry')
const { hurt } = require('./damage')

const AIRY = /glass$|_leaves$|_grate$|^mangrove_roots$/

/** @param {Game} game */
function install(game) {
  game.everyLivingTick((being) => {
    const eyes = being.eyes.toArray()
    const buried = cellsIn(grown([...eyes, ...eyes], being.width * 0.4, 1e-6))
      .map((cell) => game.block(cell))
      .some(({ isCube, name }) => isCube && !AIRY.test(name))
    if (buried) hurt(being, 1, { type: 'in_wall' })
  })
}

module.exports = { install }
