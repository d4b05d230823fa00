const FIRST_ARMOUR_SLOT = 36
const PIECES = ['boots', 'leggings', 'chestplate', 'helmet']

/** Defence points from boots to helmet. @type {Record<string, number[]>} */
const POINTS = {
  leather: [1, 2, 3, 1],
  golden: [1, 3, 5, 2],
  chainmail: [1, 4, 5, 2],
  iron: [2, 5, 6, 2],
  diamond: [3, 6, 8, 3],
  netherite: [3, 6, 8, 3],
  turtle: [0, 0, 0, 2],
}

/** @type {Record<string, number>} */
const TOUGHNESS = { diamond: 2, netherite: 3 }

/** The inventory slot where an item is worn, or -1. @param {Stack} stack */
function wornIn({ name }) {
  if (name === 'elytra') return FIRST_ARMOUR_SLOT + 2
  if (/^carved_pumpkin$|_head$|_skull$/.test(name)) return FIRST_ARMOUR_SLOT + 3
  const piece = PIECES.indexOf(name.split('_')[1])
  return piece < 0 ? -1 : FIRST_ARMOUR_SLOT + piece
}

/** @param {Stack | null} stack */
function protectionOf(stack) {
  const [material, piece] = stack?.name.split('_') ?? []
  const points = POINTS[material]?.[PIECES.indexOf(piece)] ?? 0
  return { points, toughness: points ? (TOUGHNESS[material] ?? 0) : 0 }
}

module.exports = { FIRST_ARMOUR_SLOT, wornIn, protectionOf }
