// `bot.tool`: takes the fastest tool that yields the block's drop.

/**
 * @param {Bot} bot
 * @param {any} block
 * @param {{requireHarvest?: boolean}} [options]
 */
async function equipForBlock(bot, block, { requireHarvest = false } = {}) {
  const carried = [bot.heldItem, ...bot.inventory.items()]
  const able = carried.filter((item) => block.canHarvest(item?.type ?? null))
  if (!able.length && requireHarvest) {
    const least = bot.registry.items[Object.keys(block.harvestTools)[0]].name
    const error = new Error(`I need at least a ${least} to mine ${block.name}.`)
    throw Object.assign(error, { name: 'NoItem' })
  }
  /** @param {any} item */
  const cost = (item) =>
    // Of two that are as fast, the one that does not wear.
    block.digTime(item?.type ?? null, false, false, false) + (item?.maxDurability ? 0.5 : 0)
  const [best] = (able.length ? able : carried).sort((a, b) => cost(a) - cost(b))
  if (best && best !== bot.heldItem) await bot.equip(best, 'hand')
}

module.exports = { equipForBlock }
