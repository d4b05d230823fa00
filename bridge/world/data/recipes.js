const { COLOURS, data } = require('./registry')

/**
 * Each cell lists the items it takes. `width` is 0 for a shapeless recipe.
 * @typedef {{result: Stack, width: number, cells: Set<string>[]}} Recipe
 */

/** @param {string} name @param {...string[]} cells @returns {Recipe} */
const shapeless = (name, ...cells) => ({
  result: { name, count: 1 },
  width: 0,
  cells: cells.map((cell) => new Set(cell)),
})

/** minecraft-data lacks these, and the next two groups. @returns {Recipe[]} */
function dyeingRecipes() {
  return ['shulker_box', 'bundle'].flatMap((plain) =>
    COLOURS.map((colour) => {
      const others = COLOURS.filter((other) => other !== colour).map((other) => `${other}_${plain}`)
      return shapeless(`${colour}_${plain}`, [plain, ...others], [`${colour}_dye`])
    }),
  )
}

/** @returns {Recipe[]} */
function eyeblossomRecipes() {
  const either = ['open_eyeblossom', 'closed_eyeblossom']
  return [
    shapeless('orange_dye', ['open_eyeblossom']),
    shapeless('gray_dye', ['closed_eyeblossom']),
    shapeless('suspicious_stew', ['bowl'], ['brown_mushroom'], ['red_mushroom'], either),
  ]
}

/** @returns {Recipe[]} */
function resinRecipes() {
  /** @type {(name: string, count: number, width: number, cells: string[]) => Recipe} */
  const shaped = (name, count, width, cells) => ({
    result: { name, count },
    width,
    cells: cells.map((cell) => new Set([cell])),
  })
  const bricks = (/** @type {string} */ shape) =>
    [...shape].map((cell) => (cell === '#' ? 'resin_bricks' : ''))
  return [
    shaped('resin_block', 1, 3, Array(9).fill('resin_clump')),
    shaped('resin_clump', 9, 1, ['resin_block']),
    shaped('resin_bricks', 1, 2, Array(4).fill('resin_brick')),
    shaped('resin_brick_stairs', 4, 3, bricks('#..##.###')),
    shaped('resin_brick_slab', 6, 3, bricks('###')),
    shaped('resin_brick_wall', 6, 3, bricks('######')),
    shaped('chiseled_resin_bricks', 1, 1, Array(2).fill('resin_brick_slab')),
    shaped('creaking_heart', 1, 1, ['pale_oak_log', 'resin_block', 'pale_oak_log']),
  ]
}

/**
 * Alternatives that minecraft-data has lost.
 * @param {string} product @param {string} ingredient @returns {string[]}
 */
function alternatives(product, ingredient) {
  const dyed = product.match(/_(wool|bed|carpet)$/)?.[0]
  if (dyed && ingredient.endsWith(dyed)) {
    return COLOURS.map((colour) => colour + dyed).filter((name) => name !== product)
  }
  if (product === 'fire_charge' && ingredient === 'coal') return ['coal', 'charcoal']
  if (!product.endsWith('_planks')) return [ingredient]
  const tree = product.replace('_planks', '')
  return (tree === 'bamboo' ? ['block'] : ['log', 'wood', 'stem', 'hyphae'])
    .flatMap((part) => [`${tree}_${part}`, `stripped_${tree}_${part}`])
    .filter((name) => name in data.itemsByName)
}

/**
 * minecraft-data spells a recipe out once for each member of a tag. Folding the copies together
 * restores the tag, so that kinds of wood can be mixed.
 * @returns {Recipe[]}
 */
function foldRecipes() {
  /** @type {Map<string, Recipe>} */
  const folded = new Map()
  for (const recipe of /** @type {any[]} */ (Object.values(data.recipes).flat())) {
    const result = { name: data.items[recipe.result.id].name, count: recipe.result.count }
    // The enlarging of a map is listed as making no air.
    if (result.count === 0) continue
    const width = recipe.inShape?.[0].length ?? 0
    /** @type {(number | null)[]} */
    const ids = recipe.inShape?.flat() ?? recipe.ingredients
    const key = `${result.name} ${result.count} ${width} ${ids.map((id) => id === null)}`
    const entry = folded.get(key) ?? { result, width, cells: ids.map(() => new Set()) }
    folded.set(key, entry)
    ids.forEach((id, cell) => {
      const names = id === null ? [''] : alternatives(result.name, data.items[id].name)
      for (const name of names) entry.cells[cell].add(name)
    })
  }
  return [...folded.values()]
}

/** @param {string[]} names @param {Set<string>[]} cells @returns {boolean} */
function fitsInAnyOrder(names, cells) {
  if (names.length !== cells.length) return false
  const [first, ...rest] = names
  if (!first) return true
  return cells.some(
    (cell, index) => cell.has(first) && fitsInAnyOrder(rest, cells.toSpliced(index, 1)),
  )
}

/** The rows of a square grid without its empty margins. @param {Items} grid */
function trimmed(grid) {
  const size = Math.sqrt(grid.length)
  const used = grid.flatMap((stack, index) => (stack ? [index] : []))
  const [rows, columns] = [used.map((i) => Math.floor(i / size)), used.map((i) => i % size)]
  const [left, right] = [Math.min(...columns), Math.max(...columns)]
  const lines = []
  for (let row = Math.min(...rows); row <= Math.max(...rows); row++) {
    lines.push(grid.slice(row * size + left, row * size + right + 1).map((one) => one?.name ?? ''))
  }
  return lines
}

/** @type {Recipe[] | undefined} */
let recipes

function allRecipes() {
  recipes ??= [
    ...foldRecipes(),
    ...dyeingRecipes(),
    ...eyeblossomRecipes(),
    ...resinRecipes(),
    // The plainest of the stars, whose recipe is code in the game.
    shapeless(
      'firework_star',
      ['gunpowder'],
      COLOURS.map((colour) => `${colour}_dye`),
    ),
  ]
  return recipes
}

/** What a 2x2 or 3x3 grid makes. @param {Items} grid @returns {Stack | null} */
function craftedFrom(grid) {
  const rows = trimmed(grid)
  if (rows.length === 0) return null
  const layouts = [rows.flat(), rows.flatMap((row) => row.toReversed())]
  const loose = rows.flat().filter(Boolean)
  const match = allRecipes().find(({ width, cells }) => {
    if (width === 0) return fitsInAnyOrder(loose, cells)
    if (width !== rows[0].length || cells.length !== layouts[0].length) return false
    return layouts.some((names) => names.every((name, cell) => cells[cell].has(name)))
  })
  return match?.result ?? null
}

/** What an ingredient, a fuel or a meal leaves behind. @param {Stack} stack @returns {Stack | null} */
function leftoverOf({ name }) {
  if (name.endsWith('_bucket')) return { name: 'bucket', count: 1 }
  if (/_(stew|soup)$/.test(name)) return { name: 'bowl', count: 1 }
  return name === 'honey_bottle' ? { name: 'glass_bottle', count: 1 } : null
}

module.exports = { allRecipes, craftedFrom, leftoverOf }
