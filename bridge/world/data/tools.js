const { data } = require('./registry')

/** @type {Record<string, number>} */
const TIER_SPEED = { wooden: 2, stone: 4, iron: 6, diamond: 8, netherite: 9, golden: 12 }

/** @param {Stack | null} stack @returns {{tier: string, kind: string}} both empty if it is no tool */
function toolOf(stack) {
  const [, tier = '', kind = ''] = stack?.name.match(/^(\w+)_(pickaxe|axe|shovel|hoe|sword)$/) ?? []
  return { tier, kind }
}

/** How many times faster than a bare hand. @param {Stack | null} stack @param {Block} block */
function toolSpeed(stack, block) {
  // minecraft-data files blocks that need a better pickaxe under a tag that names no tool.
  const material = block.info.material?.replace(/^incorrect_for_.*/, 'mineable/pickaxe') ?? ''
  const { tier, kind } = toolOf(stack)
  if (stack?.name === 'shears') {
    if (block.name === 'cobweb' || material.includes('leaves')) return 15
    if (material === 'wool') return 5
    return material.includes('vine') ? 2 : 1
  }
  if (kind === 'sword') {
    if (block.name === 'cobweb') return 15
    return /plant|leaves|gourd/.test(material) ? 1.5 : 1
  }
  return material.split(';').includes(`mineable/${kind}`) ? TIER_SPEED[tier] : 1
}

/** Whether the block gives its drops to this tool. @param {Stack | null} stack @param {Block} block */
function canHarvest(stack, block) {
  const tools = block.info.harvestTools
  return !tools || (stack !== null && data.itemsByName[stack.name].id in tools)
}

module.exports = { toolOf, toolSpeed, canHarvest }
