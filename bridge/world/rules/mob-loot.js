/** @import { Game } from '../types' */
const { between } = require('../data/chance')
const { FURNACES } = require('../data/smelting')
const { dropAt } = require('../entities/dropped-item')
const { Mob } = require('../entities/mob')

const DIED = 3

/** @param {Game} game */
function install(game) {
  game.on('death', (victim) => {
    if (!(victim instanceof Mob)) return
    victim.signal(DIED)
    if (!game.gamerules.doMobLoot) return
    for (const [raw, [least, most]] of Object.entries(victim.species.drops)) {
      const name = (victim.fireTicks > 0 && FURNACES.smoker.products[raw]) || raw
      const count = between(least, most)
      if (count > 0) dropAt(game, victim.position, { name, count })
    }
  })
}

module.exports = { install }
