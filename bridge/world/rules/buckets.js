const { AIR, blockNamed } = require('../data/blocks')
const { firstHit } = require('../entities/sight')
const { lookVector } = require('../geometry')
const { exchange } = require('../windows/opening')
const { breakBlock } = require('./breaking')
const { isSpawnProtected, mayBuild } = require('./protection')

const REACH = 4.5

/** @param {Block} block */
const isSource = (block) => block === blockNamed('water') || block === blockNamed('lava')

/** @param {Block} block */
const fillsBucket = (block) => isSource(block) || block.name === 'powder_snow'

/** A bucket acts where the player looks, not on a clicked block. @param {Game} game */
function install(game) {
  game.onAction('use_item', (player, { hand, rotation }) => {
    const slot = player.slotOfHand(hand)
    const [bucket, fluid] = player.inventory[slot]?.name.match(/^(?:(water|lava)_)?bucket$/) ?? []
    if (!bucket || !mayBuild(player)) return
    const end = player.eyes.plus(lookVector(rotation.x, rotation.y).scaled(REACH))
    const hit = firstHit(game, player.eyes, end, fluid ? undefined : fillsBucket)
    if (!hit || isSpawnProtected(player, hit.cell)) return
    const target = game.block(fluid ? hit.before : hit.cell)
    if (fluid && target.shapes.length === 0) {
      breakBlock(game, hit.before)
      game.setBlock(hit.before, blockNamed(fluid))
      exchange(player, slot, { name: 'bucket', count: 1 })
    } else if (!fluid && fillsBucket(target)) {
      game.setBlock(hit.cell, AIR)
      exchange(player, slot, { name: `${target.name}_bucket`, count: 1 })
    }
  })
}

module.exports = { install }
