const { COLOURS, data } = require('./registry')

const WOOD = '(oak|spruce|birch|jungle|acacia|dark_oak|pale_oak|mangrove|cherry|bamboo)'
const LOG = new RegExp(`^(stripped_)?${WOOD}_(log|wood)$`)

/** @type {Record<string, string>} */
const FOODS = { potato: 'baked_potato', kelp: 'dried_kelp' }
for (const meat of ['beef', 'porkchop', 'chicken', 'mutton', 'rabbit', 'cod', 'salmon']) {
  FOODS[meat] = `cooked_${meat}`
}

/** @type {Record<string, string>} */
const ORES = {
  raw_iron: 'iron_ingot',
  raw_gold: 'gold_ingot',
  raw_copper: 'copper_ingot',
  nether_gold_ore: 'gold_ingot',
  nether_quartz_ore: 'quartz',
  ancient_debris: 'netherite_scrap',
}
for (const ore of ['iron', 'gold', 'copper', 'coal', 'diamond', 'emerald', 'redstone', 'lapis']) {
  const product = ORES[`raw_${ore}`] ?? (ore === 'lapis' ? 'lapis_lazuli' : ore)
  ORES[`${ore}_ore`] = ORES[`deepslate_${ore}_ore`] = product
}
const GEAR =
  /^(iron|chainmail|golden)_(pickaxe|axe|shovel|hoe|sword|helmet|chestplate|leggings|boots|horse_armor)$/
for (const { name } of data.itemsArray) {
  if (GEAR.test(name)) ORES[name] = name.startsWith('golden') ? 'gold_nugget' : 'iron_nugget'
}

/** @type {Record<string, string>} */
const OTHERS = {
  cobblestone: 'stone',
  stone: 'smooth_stone',
  cobbled_deepslate: 'deepslate',
  sand: 'glass',
  red_sand: 'glass',
  sandstone: 'smooth_sandstone',
  red_sandstone: 'smooth_red_sandstone',
  quartz_block: 'smooth_quartz',
  basalt: 'smooth_basalt',
  clay_ball: 'brick',
  clay: 'terracotta',
  netherrack: 'nether_brick',
  cactus: 'green_dye',
  sea_pickle: 'lime_dye',
  wet_sponge: 'sponge',
  chorus_fruit: 'popped_chorus_fruit',
  resin_clump: 'resin_brick',
}
for (const colour of COLOURS) OTHERS[`${colour}_terracotta`] = `${colour}_glazed_terracotta`
for (const { name } of data.itemsArray) {
  if (LOG.test(name)) OTHERS[name] = 'charcoal'
  if (/^cracked_/.test(name)) OTHERS[name.replace('cracked_', '')] = name
}

/**
 * `speed` divides both the 200 ticks that an item takes and the time that fuel lasts.
 * @type {Record<string, {products: Record<string, string>, speed: number}>}
 */
const FURNACES = {
  furnace: { products: { ...FOODS, ...ORES, ...OTHERS }, speed: 1 },
  smoker: { products: FOODS, speed: 2 },
  blast_furnace: { products: ORES, speed: 2 },
}

/** Ticks of heat in a plain furnace; the first match wins. @type {[string, number][]} */
const FUELS = [
  ['lava_bucket', 20000],
  ['coal_block', 16000],
  ['dried_kelp_block', 4001],
  ['blaze_rod', 2400],
  ['coal|charcoal', 1600],
  [`${WOOD}_(chest_)?(boat|raft)`, 1200],
  [`${WOOD}_hanging_sign`, 800],
  [
    `(stripped_)?${WOOD}_(log|wood|block|planks|mosaic|(mosaic_)?stairs|fence|fence_gate|trapdoor|pressure_plate)`,
    300,
  ],
  [
    '(crafting|cartography|fletching|smithing)_table|(trapped_)?chest|barrel|(chiseled_)?bookshelf',
    300,
  ],
  ['lectern|composter|loom|jukebox|note_block|daylight_detector|ladder|mangrove_roots', 300],
  ['bow|crossbow|fishing_rod|.*_banner', 300],
  [`wooden_.*|${WOOD}_(door|sign)`, 200],
  [`${WOOD}_(mosaic_)?slab`, 150],
  [
    `stick|bowl|dead_bush|.*_sapling|mangrove_propagule|(flowering_)?azalea|.*_wool|${WOOD}_button`,
    100,
  ],
  [`(${COLOURS.join('|')})_carpet`, 67],
  ['bamboo|scaffolding', 50],
]
const FUEL_PATTERNS = FUELS.map(([names, ticks]) => ({
  pattern: new RegExp(`^(${names})$`),
  ticks,
}))

/** @param {string} name @returns {number} 0 for what does not burn */
const fuelTicks = (name) => FUEL_PATTERNS.find(({ pattern }) => pattern.test(name))?.ticks ?? 0

module.exports = { FURNACES, fuelTicks }
