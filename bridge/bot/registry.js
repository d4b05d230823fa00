// Corrects what minecraft-data gets wrong, and describes the result to Python.
const { describeStates } = require('./block-states')
const facts = require('../game-facts.json')

/**
 * @typedef {{ item: string, makes: number, rows: string[][][] }} Recipe
 *   Each cell lists the items that may fill it, and is empty where the grid is.
 *
 * @typedef {Record<string, any> & {blocksArray: IndexedBlock[]}} Registry
 *   prismarine-registry's declarations omit or mistype most of these tables.
 * @typedef {import('minecraft-data').IndexedBlock} IndexedBlock
 */

const TIER_SPEEDS = {
  wooden: 2,
  stone: 4,
  copper: 5,
  iron: 6,
  diamond: 8,
  netherite: 9,
  golden: 12,
}
const TOOL_KINDS = ['pickaxe', 'axe', 'shovel', 'hoe']
const COBWEB_SPEED = 15

const NEVER_DUG = new Set([...facts.air, ...facts.water, ...facts.lava])

const MOB_TYPES = new Set(['hostile', 'animal', 'passive', 'ambient', 'water_creature', 'player'])
// Before 1.19 the data leaves these without a telling type or category.
const UNFILED_MONSTERS =
  /^(hoglin|zoglin|piglin(_brute)?|ender_dragon|ghast|magma_cube|phantom|shulker|slime)$/
const UNFILED_MOBS = /^(bee|fox|player|strider|zombified_piglin|(iron|snow)_golem)$/
const LIFELESS = new Set(['evoker_fangs', 'end_crystal', 'ender_crystal', 'evocation_fangs'])
// The data calls these hostile, but they leave a bot alone until it strikes first.
const PEACEABLE =
  /^(enderman|zombified_piglin|zombie_pigman|strider|(skeleton|zombie)_horse|giant)$/

/**
 * Makes prismarine-block's `digTime` and `canHarvest` agree with the game. Safe to repeat.
 * @param {Registry} registry
 */
function correctRegistry(registry) {
  if (registry.version.majorVersion === '1.16') borrowTools(registry)
  restoreToolSpeeds(registry)
  if (registry.itemsByName.iron_pickaxe.maxDurability === 1) {
    // 1.20.5 and 1.20.6 give every tool a single use.
    borrow(registry.itemsByName, '1.21.1', 'items', 'maxDurability')
  }
  if (registry.blocksByName.copper_ore?.hardness === 0) {
    // 1.18 has 79 blocks that seem to break at a touch.
    borrow(registry.blocksByName, '1.19', 'blocks', 'hardness')
  }
  // Before 1.19 the data stacks one tool, and has a body collide with the thinnest snow.
  for (const item of registry.itemsArray) if (item.maxDurability) item.stackSize = 1
  if (registry.blocksByName.snow_block) registry.blocksByName.snow.boundingBox = 'empty'
  for (const block of registry.blocksArray) {
    const needsPickaxe = block.harvestTools?.[registry.itemsByName.diamond_pickaxe.id]
    if (block.material === 'sword_instantly_mines') {
      // From 1.21.5 this hides that an axe cuts bamboo.
      block.material = block.name === 'bamboo' ? 'mineable/axe' : 'default'
    } else if (block.material?.startsWith('incorrect_for_') || needsPickaxe) {
      // From 1.20.6 the tag that bars weak tools hides the tag that names the right one.
      block.material = 'mineable/pickaxe'
    }
  }
}

/**
 * Takes one field from the data of the next version, in which the game left it unchanged.
 * @param {Record<string, Record<string, unknown>>} byName
 * @param {string} version
 * @param {string} table
 * @param {string} field
 */
function borrow(byName, version, table, field) {
  for (const sound of dataOf(version)[table]) {
    if (byName[sound.name]) byName[sound.name][field] = sound[field]
  }
}

/**
 * The data for 1.16 files over a hundred blocks under the wrong tool, or under none.
 * @param {Registry} registry
 */
function borrowTools(registry) {
  const { blocks, items, materials } = dataOf('1.17')
  const names = new Map(items.map((/** @type {any} */ { id, name }) => [String(id), name]))
  const renumbered = (/** @type {object} */ byTool) =>
    Object.fromEntries(
      Object.entries(byTool).map(([id, value]) => [registry.itemsByName[names.get(id)].id, value]),
    )
  for (const name in materials) registry.materials[name] = renumbered(materials[name])
  for (const { name, material, harvestTools } of blocks) {
    const tools = { material, harvestTools: harvestTools && renumbered(harvestTools) }
    Object.assign(registry.blocksByName[name] ?? {}, tools)
  }
}

/** @param {string} version */
function dataOf(version) {
  // The package's index loads one file on demand, where its main entry loads a whole version.
  return require(require.resolve('minecraft-data/data.js')).pc[version]
}

/**
 * Several versions give a speed of 1 to axes on pumpkins, hoes on leaves and swords on cobwebs.
 * @param {Registry} registry
 */
function restoreToolSpeeds(registry) {
  const { materials, itemsByName } = registry
  for (const kind of TOOL_KINDS) materials[`mineable/${kind}`] ??= {}
  for (const [material, speeds] of Object.entries(materials)) {
    const parts = material.split(';')
    for (const [tier, speed] of Object.entries(TIER_SPEEDS)) {
      for (const kind of TOOL_KINDS) {
        const tool = itemsByName[`${tier}_${kind}`]
        if (tool && parts.includes(`mineable/${kind}`)) speeds[tool.id] = speed
      }
      const sword = itemsByName[`${tier}_sword`]
      if (sword && parts.includes('coweb')) speeds[sword.id] = COBWEB_SPEED
    }
  }
}

/**
 * The tables that `minefleet.game.registry` reads, with names in place of numeric ids.
 * Values that many rows share are listed once and referred to by position.
 * @param {Registry} registry
 * @returns {Wire.RegistryTables}
 */
function describeRegistry(registry) {
  correctRegistry(registry)
  /** @type {SharedValues<string[]>} */
  const itemLists = new SharedValues()
  /** @type {SharedValues<Record<string, number>>} */
  const speedTables = new SharedValues()
  /** @param {string} id */
  const nameOf = (id) => registry.items[id]?.name

  /** @type {Wire.RegistryTables['blocks']} */
  const blocks = registry.blocksArray.map((block) => {
    const speeds = Object.entries(registry.materials[block.material ?? ''] ?? {})
      .filter(([id, speed]) => nameOf(id) && speed > 1)
      .map(([id, speed]) => [nameOf(id), speed])
    const tools = Object.keys(block.harvestTools ?? {}).map(nameOf)
    const hardness = block.hardness ?? -1
    const neverDug = NEVER_DUG.has(block.name)
    const breakable = block.diggable && hardness >= 0 && !neverDug
    return [
      block.name,
      block.displayName,
      breakable || neverDug ? hardness : -1,
      breakable,
      block.boundingBox === 'block',
      itemLists.positionOf(tools.filter(Boolean)),
      speedTables.positionOf(Object.fromEntries(speeds)),
    ]
  })
  /** @type {Wire.RegistryTables['recipes']} */
  const recipes = mergedRecipes(registry).map(({ item, makes, rows }) => [
    item,
    makes,
    rows.map((row) => row.map((cell) => itemLists.positionOf(cell))),
  ])
  return {
    version: registry.version.minecraftVersion,
    blocks,
    states: describeStates(registry),
    items: describeItems(registry),
    entities: registry.entitiesArray.map(describeEntity),
    recipes,
    itemLists: itemLists.values,
    speedTables: speedTables.values,
  }
}

/** @template T */
class SharedValues {
  /** @type {T[]} */
  values = []
  /** @type {Map<string, number>} */
  #positions = new Map()

  /** @param {T} value */
  positionOf(value) {
    const key = JSON.stringify(value)
    const position = this.#positions.get(key) ?? this.values.push(value) - 1
    this.#positions.set(key, position)
    return position
  }
}

/** @param {Registry} registry */
function describeItems(registry) {
  // The data from 1.21.5 to 1.21.11 multiplies saturation by twice the food points once too often.
  const inflated = registry.foodsByName.bread.saturation > 20
  return registry.itemsArray.map((/** @type {any} */ item) => {
    const { foodPoints = 0, saturation = 0 } = registry.foodsByName[item.name] ?? {}
    const excess = inflated && foodPoints > 0 ? 2 * foodPoints : 1
    return [
      item.name,
      item.displayName,
      item.stackSize,
      item.maxDurability ?? 0,
      foodPoints,
      Math.round((saturation / excess) * 10) / 10,
    ]
  })
}

/** @param {{ name: string, displayName: string, type: string, category?: string }} entity */
function describeEntity({ name, displayName, type, category = '' }) {
  const monster = type === 'hostile' || category === 'Hostile mobs' || UNFILED_MONSTERS.test(name)
  const mob = MOB_TYPES.has(type) || category === 'Passive mobs' || UNFILED_MOBS.test(name)
  const living = (monster || mob) && !LIFELESS.has(name)
  return [name, displayName, living && monster && !PEACEABLE.test(name), living]
}

/**
 * minecraft-data spells out one recipe for each kind of plank; the game has one that takes any mix.
 * @param {Registry} registry
 */
function mergedRecipes(registry) {
  return Object.values(registry.recipes).flatMap((variants) => {
    /** @type {Recipe[]} */
    let recipes = variants.flatMap((/** @type {any} */ raw) => readRecipe(registry, raw) ?? [])
    // Each pass folds one ingredient, and a barrel has two that vary.
    for (let before = Infinity; recipes.length < before; ) {
      before = recipes.length
      /** @type {Recipe[]} */
      const kept = []
      for (const recipe of recipes) {
        if (!kept.some((other) => absorb(other, recipe))) kept.push(recipe)
      }
      recipes = kept
    }
    return recipes
  })
}

/** @param {Registry} registry @param {any} raw */
function readRecipe(registry, raw) {
  /** Before 1.13 an ingredient may be an object with an id and metadata. @param {any} cell */
  const nameOf = (cell) => registry.items[cell?.id ?? cell]?.name
  /** @type {unknown[][]} */
  const shape = raw.inShape ?? packed(raw.ingredients)
  const item = nameOf(raw.result)
  if (!item || !raw.result.count) return null
  if (shape.flat().some((cell) => cell !== null && !nameOf(cell))) return null
  // Some versions list the enlarging of a filled map as a way to make an empty one.
  if (shape.flat().some((cell) => nameOf(cell) === 'filled_map')) return null
  const rows = shape.map((row) => row.map((cell) => (cell === null ? [] : [nameOf(cell)])))
  return { item, makes: raw.result.count, rows }
}

/**
 * Lays a shapeless recipe into the smallest grid that holds it.
 * @param {unknown[]} ingredients
 */
function packed(ingredients) {
  const width = Math.min(ingredients.length, ingredients.length > 4 ? 3 : 2)
  return Array.from({ length: Math.ceil(ingredients.length / width) }, (_, row) =>
    Array.from({ length: width }, (_, column) => ingredients[row * width + column] ?? null),
  )
}

/**
 * Widens `recipe` to cover `variant`, if the two differ in one ingredient at most.
 * @param {Recipe} recipe
 * @param {Recipe} variant
 */
function absorb(recipe, variant) {
  if (recipe.makes !== variant.makes || outline(recipe) !== outline(variant)) return false
  const theirs = variant.rows.flat()
  const pairs = recipe.rows.flat().map((ours, index) => [ours, theirs[index]])
  const differing = pairs.filter(([ours, other]) => String(ours) !== String(other))
  if (new Set(differing.map((pair) => pair.join('|'))).size > 1) return false
  for (const [ours, other] of differing) {
    ours.push(...other.filter((name) => !ours.includes(name)))
    ours.sort()
  }
  return true
}

/** @param {Recipe} recipe */
function outline({ rows }) {
  return rows.map((row) => row.map((cell) => (cell.length ? '#' : '.')).join('')).join('/')
}

module.exports = { correctRegistry, describeRegistry }
