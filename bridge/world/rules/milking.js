const { exchange } = require('../windows/opening')

/** @param {Game} game */
function install(game) {
  game.mobUses.push(({ player, mob, slot }) => {
    const givesMilk = /^(cow|mooshroom|goat)$/.test(mob.type) && !mob.isBaby
    if (!givesMilk || player.inventory[slot]?.name !== 'bucket') return false
    exchange(player, slot, { name: 'milk_bucket', count: 1 })
    return true
  })
}

module.exports = { install }
