// What blocks drop to tools without enchantments. minecraft-data's loot is wrong in places.

const { between, chance } = require('./chance')
const { data } = require('./registry')

/** @param {Block} block @param {number} age */
const ripe = (block, age) => Number(block.props.age) >= age
const bonusSeeds = () => chance(4 / 7) + chance(4 / 7) + chance(4 / 7)

/** @param {Block} block @param {string} property */
const is = (block, property) => Number(String(block.props[property]) === 'true')
/** How many sides of its cell it covers. @param {Block} block */
const sides = (block) =>
  ['up', 'down', 'north', 'south', 'east', 'west'].filter((side) => is(block, side)).length

/** An attached stem is fully grown. @param {Block} block @returns {Counts} */
function stemDrops({ name, props }) {
  const odds = (Number(props.age ?? 7) + 1) / 15
  const seeds = name.replace('attached_', '').replace('_stem', '_seeds')
  return { [seeds]: chance(odds) + chance(odds) + chance(odds) }
}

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

/** @typedef {[string, (block: Block, tool: string) => Counts][]} Table */

/** The first pattern that matches a whole name wins. @type {Table} */
const TABLE = [
  ['potted_.*', (b) => ({ flower_pot: 1, [b.name.slice(7).replace('azalea_bush', 'azalea')]: 1 })],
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
  ['amethyst_cluster', (_, tool) => ({ amethyst_shard: tool.endsWith('_pickaxe') ? 4 : 2 })],
  ['gilded_blackstone', (b) => (chance(0.1) ? { gold_nugget: between(2, 5) } : { [b.name]: 1 })],
  ['creaking_heart', () => ({ resin_clump: between(1, 3) })],
  ['resin_clump', (b) => ({ resin_clump: sides(b) })],
  ['.*_coral_block', (b) => ({ [`dead_${b.name.replace('dead_', '')}`]: 1 })],
  ['sea_pickle', (b) => ({ sea_pickle: Number(b.props.pickles) })],
  ['pink_petals', (b) => ({ pink_petals: Number(b.props.flower_amount) })],
  ['.*candle', (b) => ({ [b.name]: Number(b.props.candles) })],
  ['.*candle_cake', (b) => ({ [b.name.replace('_cake', '')]: 1 })],
  ['composter', (b) => ({ composter: 1, bone_meal: +(Number(b.props.level) === 8) })],
  ['decorated_pot', (b) => ({ brick: 4 * is(b, 'cracked'), decorated_pot: 1 - is(b, 'cracked') })],
  ['tnt', (b) => ({ tnt: 1 - is(b, 'unstable') })],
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
  ['bamboo_sapling', () => ({ bamboo: 1 })],
  ['big_dripleaf_stem', () => ({ big_dripleaf: 1 })],
  ['chorus_plant', () => ({ chorus_fruit: between(0, 1) })],
  ['cave_vines(_plant)?', (b) => ({ glow_berries: is(b, 'berries') })],
  ['(weeping|twisting)_vines.*', (b) => ({ [b.name.replace('_plant', '')]: chance(0.33) })],
  ['pale_moss_carpet', (b) => ({ pale_moss_carpet: is(b, 'bottom') })],
  ['mangrove_propagule', (b) => ({ mangrove_propagule: +ripe(b, 4) })],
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
  [
    'potatoes',
    (b) => ({
      potato: ripe(b, 7) ? 2 + bonusSeeds() : 1,
      poisonous_potato: ripe(b, 7) ? chance(0.02) : 0,
    }),
  ],
  ['(attached_)?(melon|pumpkin)_stem', stemDrops],
  ['torchflower_crop', () => ({ torchflower_seeds: 1 })],
  ['pitcher_crop', (b) => ({ [ripe(b, 4) ? 'pitcher_plant' : 'pitcher_pod']: 1 })],
  ['nether_wart', (b) => ({ nether_wart: ripe(b, 3) ? between(2, 4) : 1 })],
  ['cocoa', (b) => ({ cocoa_beans: ripe(b, 2) ? 3 : 1 })],
  ['sweet_berry_bush', (b) => ({ sweet_berries: ripe(b, 2) ? between(1, 2) + +ripe(b, 3) : 0 })],
  // In this version even a double one gives one.
  ['resin_brick_slab', () => ({ resin_brick_slab: 1 })],
  ['.*_slab', (b) => ({ [b.name]: b.props.type === 'double' ? 2 : 1 })],
  [
    '.*wall_(torch|sign|hanging_sign|banner|head|skull)',
    (b) => ({ [b.name.replace('wall_', '')]: 1 }),
  ],
  ['tinted_glass', () => ({ tinted_glass: 1 })],
  [
    '.*glass(_pane)?|(.*_)?ice|.*spawner|infested_.*|budding_amethyst|.*_bud|.*cake|bee_nest|vine|' +
      'glow_lichen|.*seagrass|.*sculk.*|.*_coral(_fan)?|mushroom_stem|turtle_egg|suspicious_.*|' +
      'nether_sprouts|small_dripleaf|hanging_roots|pale_hanging_moss|frogspawn|vault|structure_void|' +
      'reinforced_deepslate|chiseled_bookshelf|bedrock|barrier|air',
    () => ({}),
  ],
]

/** What shears cut differently. @type {Table} */
const SHEARED = [
  ['tall_grass', () => ({ short_grass: 2 })],
  ['large_fern', () => ({ fern: 2 })],
  ['tall_seagrass', () => ({ seagrass: 2 })],
  ['glow_lichen', (b) => ({ glow_lichen: sides(b) })],
  [
    '.*_leaves|short_grass|fern|dead_bush|cobweb|vine|seagrass|nether_sprouts|small_dripleaf|' +
      'hanging_roots|pale_hanging_moss|(weeping|twisting)_vines.*',
    (b) => ({ [b.name.replace('_plant', '')]: 1 }),
  ],
]

/** @param {Table} table */
const compiled = (table) =>
  table.map(([names, roll]) => ({ pattern: new RegExp(`^(${names})$`), roll }))
const RULES = compiled(TABLE)
const RULES_FOR_SHEARS = [...compiled(SHEARED), ...RULES]

/** @param {Block} block @param {Stack | null} tool @returns {Stack[]} */
function dropsOf(block, tool) {
  // Of a door, a tall plant or a bed, only one half carries the item.
  if (block.props.half === 'upper' || block.props.part === 'foot') return []
  const rules = tool?.name === 'shears' ? RULES_FOR_SHEARS : RULES
  const rule = rules.find(({ pattern }) => pattern.test(block.name))
  const counts = rule?.roll(block, tool?.name ?? '') ?? { [block.name]: 1 }
  return Object.entries(counts)
    .filter(([name, count]) => count > 0 && name in data.itemsByName)
    .map(([name, count]) => ({ name, count }))
}

module.exports = { dropsOf }
