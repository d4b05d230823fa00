// What blocks drop to tools without enchantments. minecraft-data's loot is wrong in places.

/** @import { Block, Stack } from '../types' */
const { between, chance } = require('./chance')
const { data } = require('./registry')

/** @typedef {Record<string, number>} Counts */

/** @param {Block} block @param {number} age */
const ripe = (block, age) => Number(block.props.age) >= age
const bonusSeeds = () => chance(4 / 7) + chance(4 / 7) + chance(4 / 7)

/** @param {Block} block @returns {Counts} */
function leafDrops({ name }) {
  const tree = name.replace('_leaves', '')
  const sapling = tree.endsWith('azalea') ? tree : `${tree}_sapling`
  return {
    [sapling]: tree === 'mangrove' ? 0 : chance(tree === 'jungle' ? 0.025 : 0.05),
    stick: chance(0.02) * between(1, 2),
    apple: tree === 'oak' || tree === 'dark_oak' ? chance(0.005) : 0,
  }
}

/** The first pattern that matches a whole name wins. @type {[string, (block: Block) => Counts][]} */
const TABLE = [
  ['stone', () => ({ cobblestone: 1 })],
  ['deepslate', () => ({ cobbled_deepslate: 1 })],
  ['grass_block|podzol|mycelium|dirt_path|farmland', () => ({ dirt: 1 })],
  ['.*_nylium', () => ({ netherrack: 1 })],
  ['.*coal_ore', () => ({ coal: 1 })],
  ['.*iron_ore', () => ({ raw_iron: 1 })],
  ['.*copper_ore', () => ({ raw_copper: between(2, 5) })],
  ['nether_gold_ore', () => ({ gold_nugget: between(2, 6) })],
  ['.*gold_ore', () => ({ raw_gold: 1 })],
  ['.*diamond_ore', () => ({ diamond: 1 })],
  ['.*emerald_ore', () => ({ emerald: 1 })],
  ['.*lapis_ore', () => ({ lapis_lazuli: between(4, 9) })],
  ['.*redstone_ore', () => ({ redstone: between(4, 5) })],
  ['nether_quartz_ore', () => ({ quartz: 1 })],
  ['gravel', () => ({ [chance(0.1) ? 'flint' : 'gravel']: 1 })],
  ['clay', () => ({ clay_ball: 4 })],
  ['glowstone', () => ({ glowstone_dust: between(2, 4) })],
  ['sea_lantern', () => ({ prismarine_crystals: between(2, 3) })],
  ['amethyst_cluster', () => ({ amethyst_shard: 4 })],
  ['melon', () => ({ melon_slice: between(3, 7) })],
  ['bookshelf', () => ({ book: 3 })],
  ['ender_chest', () => ({ obsidian: 8 })],
  ['campfire', () => ({ charcoal: 2 })],
  ['soul_campfire', () => ({ soul_soil: 1 })],
  ['snow_block', () => ({ snowball: 4 })],
  ['snow', (block) => ({ snowball: Number(block.props.layers) })],
  ['cobweb|tripwire', () => ({ string: 1 })],
  ['redstone_wire', () => ({ redstone: 1 })],
  ['.*_cauldron', () => ({ cauldron: 1 })],
  ['kelp_plant', () => ({ kelp: 1 })],
  ['.*_leaves', leafDrops],
  ['(short|tall)_grass|(large_)?fern', () => ({ wheat_seeds: chance(0.125) })],
  ['dead_bush', () => ({ stick: between(0, 2) })],
  ['(red|brown)_mushroom_block', (b) => ({ [b.name.replace('_block', '')]: between(-6, 2) })],
  ['wheat', (b) => ({ wheat: +ripe(b, 7), wheat_seeds: 1 + (ripe(b, 7) ? bonusSeeds() : 0) })],
  [
    'beetroots',
    (b) => ({ beetroot: +ripe(b, 3), beetroot_seeds: 1 + (ripe(b, 3) ? bonusSeeds() : 0) }),
  ],
  ['carrots', (b) => ({ carrot: ripe(b, 7) ? 2 + bonusSeeds() : 1 })],
  ['potatoes', (b) => ({ potato: ripe(b, 7) ? 2 + bonusSeeds() : 1 })],
  ['nether_wart', (b) => ({ nether_wart: ripe(b, 3) ? between(2, 4) : 1 })],
  ['cocoa', (b) => ({ cocoa_beans: ripe(b, 2) ? 3 : 1 })],
  ['sweet_berry_bush', (b) => ({ sweet_berries: ripe(b, 2) ? between(1, 2) + +ripe(b, 3) : 0 })],
  ['.*_slab', (b) => ({ [b.name]: b.props.type === 'double' ? 2 : 1 })],
  [
    '.*wall_(torch|sign|hanging_sign|banner|head|skull)',
    (b) => ({ [b.name.replace('wall_', '')]: 1 }),
  ],
  ['tinted_glass', () => ({ tinted_glass: 1 })],
  [
    '.*glass(_pane)?|(.*_)?ice|.*spawner|infested_.*|budding_amethyst|.*_bud|.*cake|bee_nest|vine|' +
      'glow_lichen|.*seagrass|sculk.*|.*_coral(_fan)?|mushroom_stem|turtle_egg|suspicious_.*|' +
      'reinforced_deepslate|chiseled_bookshelf|bedrock|barrier|air',
    () => ({}),
  ],
]
const RULES = TABLE.map(([names, roll]) => ({ pattern: new RegExp(`^(${names})$`), roll }))
const SHEARED = /_leaves$|^(short_grass|fern|dead_bush|cobweb|vine|glow_lichen|seagrass)$/

/** @param {Block} block @param {Stack | null} tool @returns {Stack[]} */
function dropsOf(block, tool) {
  // Of a door, a tall plant or a bed, only one half carries the item.
  if (block.props.half === 'upper' || block.props.part === 'foot') return []
  if (tool?.name === 'shears' && SHEARED.test(block.name)) return [{ name: block.name, count: 1 }]
  const counts = RULES.find(({ pattern }) => pattern.test(block.name))?.roll(block) ?? {
    [block.name]: 1,
  }
  return Object.entries(counts)
    .filter(([name, count]) => count > 0 && name in data.itemsByName)
    .map(([name, count]) => ({ name, count }))
}

module.exports = { dropsOf }
