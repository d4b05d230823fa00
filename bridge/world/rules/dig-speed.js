const { levelOf } = require('../data/enchantments')
const { canHarvest, toolSpeed } = require('../data/tools')
const { fluidAt } = require('../entities/physics')

const FATIGUE = [1, 0.3, 0.09, 0.0027, 0.00081]

/** The share of a block that one tick of digging breaks. @param {Player} player @param {Block} block */
function digRate(player, block) {
  const hardness = block.info.hardness ?? -1
  if (hardness < 0 || block.name === 'water' || block.name === 'lava') return 0
  let speed = toolSpeed(player.held, block)
  const efficiency = levelOf(player.held, 'efficiency')
  if (efficiency && speed > 1) speed += efficiency ** 2 + 1
  speed *= 1 + 0.2 * player.level('haste')
  speed *= FATIGUE[Math.min(4, player.level('mining_fatigue'))]
  if (fluidAt(player.game, player.eyes) === 'water') speed /= 5
  if (!player.onGround) speed /= 5
  return speed / hardness / (canHarvest(player.held, block) ? 30 : 100)
}

module.exports = { digRate }
