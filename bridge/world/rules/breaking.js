const { dropsOf } = require('../data/block-drops')
const { remainsOf } = require('../data/blocks')
const { dropFromBlock } = require('../entities/dropped-item')
const { containerAt, isShulkerBox } = require('./containers')

/**
 * Removes a block and scatters what it drops. A shulker box takes its contents along.
 * @param {Game} game @param {Vec3} position @param {{tool?: Stack | null, drops?: boolean}} [how]
 */
function breakBlock(game, position, { tool = null, drops = true } = {}) {
  const block = game.block(position)
  const held = isShulkerBox(block.name) ? containerAt(game, position)?.items : undefined
  const kept = held?.some(Boolean) && { contents: held }
  game.setBlock(position, remainsOf(block))
  if (!(drops || kept) || !game.gamerules.doTileDrops) return
  for (const stack of dropsOf(block, tool)) dropFromBlock(game, position, { ...stack, ...kept })
}

/**
 * Breaks a block when the neighbour that it depends on changes, and no longer holds it.
 * @param {Game} game @param {(block: Block) => string | null | undefined} sideOf where that neighbour is, if any
 * @param {(block: Block, neighbour: Block, position: Vec3) => boolean} isHeld
 */
function breakUnlessHeld(game, sideOf, isHeld) {
  game.updates.onChange(sideOf, (position, block, from) => {
    if (!from || from !== sideOf(block)) return
    if (!isHeld(block, game.blockBeside(position, from), position)) breakBlock(game, position)
  })
}

module.exports = { breakBlock, breakUnlessHeld }
