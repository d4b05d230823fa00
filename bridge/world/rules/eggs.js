const { between } = require('../data/chance')
const { dropAt } = require('../entities/dropped-item')

const [SHORTEST_TICKS, LONGEST_TICKS] = [6000, 11999]

/** A grown chicken lays an egg every five to ten minutes. @param {Game} game */
function install(game) {
  game.everyMobTick(['chicken'], ({ traits, isBaby, position }) => {
    if (isBaby || (traits.laysAt ?? 0) > game.gameTime) return
    if (traits.laysAt !== undefined) dropAt(game, position, { name: 'egg', count: 1 })
    traits.laysAt = game.gameTime + between(SHORTEST_TICKS, LONGEST_TICKS)
  })
}

module.exports = { install }
