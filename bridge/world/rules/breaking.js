const { dropsOf } = require('../data/block-drops')
const { remainsOf } = require('../data/blocks')
const { dropFromBlock } = require('../entities/dropped-item')

/**
 * Removes a block and scatters what it drops.
 * @param {Game} game @param {Vec3} position @param {{tool?: Stack | null, drops?: boolean}} [how]
 */
function breakBlock(game, position, { tool = null, drops = true } = {}) {
  const block = game.block(position)
  game.setBlock(position, remainsOf(block))
  if (!drops || !game.gamerules.doTileDrops) return
  for (const stack of dropsOf(block, tool)) dropFromBlock(game, position, stack)
}

module.exports = { breakBlock }
