// A hoe tills the soil, and a shovel flattens it into a path.
const { blockNamed } = require('../data/blocks')
const { toolOf } = require('../data/tools')
const { wear } = require('../entities/inventory')

/** @type {[tool: string, from: RegExp, to: string][]} */
const WORKED = [
  ['hoe', /^(grass_block|dirt|dirt_path)$/, 'farmland'],
  ['hoe', /^(coarse|rooted)_dirt$/, 'dirt'],
  ['shovel', /^(grass_block|(coarse_|rooted_)?dirt|podzol|mycelium)$/, 'dirt_path'],
]

/** @param {Game} game */
function install(game) {
  game.itemUses.push(({ player, position, block, face, slot }) => {
    const { kind } = toolOf(player.inventory[slot])
    const worked = WORKED.find(([tool, from]) => tool === kind && from.test(block.name))?.[2]
    if (!worked || face === 'down' || !game.blockBeside(position, 'up').isAir) return false
    game.setBlock(position, blockNamed(worked))
    wear(player, slot, 1)
    return true
  })
}

module.exports = { install }
