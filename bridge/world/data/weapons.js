const { toolOf } = require('./tools')

const TIERS = ['wooden', 'golden', 'stone', 'iron', 'diamond', 'netherite']

/** By tier: damage in half hearts, and full-strength attacks a second. @type {Record<string, {damage: number[], speed: number[]}>} */
const WEAPONS = {
  sword: { damage: [4, 4, 5, 6, 7, 8], speed: [1.6, 1.6, 1.6, 1.6, 1.6, 1.6] },
  axe: { damage: [7, 7, 9, 9, 9, 10], speed: [0.8, 1, 0.8, 0.9, 1, 1] },
  pickaxe: { damage: [2, 2, 3, 4, 5, 6], speed: [1.2, 1.2, 1.2, 1.2, 1.2, 1.2] },
  shovel: { damage: [2.5, 2.5, 3.5, 4.5, 5.5, 6.5], speed: [1, 1, 1, 1, 1, 1] },
  hoe: { damage: [1, 1, 1, 1, 1, 1], speed: [1, 1, 2, 3, 4, 4] },
}

/** `wear` is the durability that one hit costs. @param {Stack | null} stack */
function weaponOf(stack) {
  if (stack?.name === 'trident') return { damage: 9, speed: 1.1, wear: 1 }
  const { tier, kind } = toolOf(stack)
  if (!kind) return { damage: 1, speed: 4, wear: 0 }
  const { damage, speed } = WEAPONS[kind]
  const index = TIERS.indexOf(tier)
  return { damage: damage[index], speed: speed[index], wear: kind === 'sword' ? 1 : 2 }
}

module.exports = { weaponOf }
