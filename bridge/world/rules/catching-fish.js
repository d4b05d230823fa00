const { exchange } = require('../windows/opening')

const FITS_A_BUCKET = /^(cod|salmon|pufferfish|tropical_fish|axolotl|tadpole)$/

/** @param {Game} game */
function install(game) {
  game.mobUses.push(({ player, mob, slot }) => {
    const isCaught = player.inventory[slot]?.name === 'water_bucket' && FITS_A_BUCKET.test(mob.type)
    if (!isCaught) return false
    exchange(player, slot, { name: `${mob.type}_bucket`, count: 1 })
    mob.remove()
    return true
  })
}

module.exports = { install }
