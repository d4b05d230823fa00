// Shears take one to three wool from a grown sheep, which eats grass to grow more.
const { AIR, blockNamed } = require('../data/blocks')
const { between, chance } = require('../data/chance')
const { dropAt } = require('../entities/dropped-item')
const { wear } = require('../entities/inventory')

/** The game rolls for one in 500 at every other tick. */
const GRAZING_ODDS = 1 / 1000

/** @param {Mob} sheep */
function graze({ game, position, traits }) {
  if (!traits.sheared || !chance(GRAZING_ODDS)) return
  const [cell, ground] = [position.floored(), position.floored().offset(0, -1, 0)]
  const isTuft = game.block(cell).name === 'short_grass'
  if (!isTuft && game.block(ground).name !== 'grass_block') return
  traits.sheared = false
  if (!game.gamerules.mobGriefing) return
  if (isTuft) game.setBlock(cell, AIR)
  else game.setBlock(ground, blockNamed('dirt'))
}

/** @param {Game} game */
function install(game) {
  game.mobUses.push(({ player, mob, slot }) => {
    const { type, traits, isBaby, position } = mob
    if (type !== 'sheep' || player.inventory[slot]?.name !== 'shears') return false
    if (traits.sheared || isBaby) return true
    traits.sheared = true
    mob.showState()
    for (let left = between(1, 3); left > 0; left--)
      dropAt(game, position.offset(0, 1, 0), { name: `${traits.colour ?? 'white'}_wool`, count: 1 })
    wear(player, slot, 1)
    return true
  })
  game.everyMobTick(['sheep'], graze)
}

module.exports = { install }
