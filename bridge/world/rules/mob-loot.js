const { lootOf } = require('../data/mob-drops')
const { FURNACES } = require('../data/smelting')
const { dropAt } = require('../entities/dropped-item')
const { Mob } = require('../entities/mob')
const { Player } = require('../entities/player')

const DIED = 3

/** @param {Game} game */
function install(game) {
  game.on('death', (victim, { attacker }) => {
    if (!(victim instanceof Mob)) return
    victim.signal(DIED)
    if (!game.gamerules.doMobLoot || victim.isBaby) return
    const loot = lootOf(victim.type, attacker instanceof Player, victim.traits)
    for (const { name: raw, count } of loot) {
      const name = (victim.fireTicks > 0 && FURNACES.smoker.products[raw]) || raw
      dropAt(game, victim.position, { name, count })
    }
  })
}

module.exports = { install }
