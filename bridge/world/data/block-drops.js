// What blocks drop. minecraft-data's loot is wrong in places.

const { between, chance } = require('./chance')
const { levelOf } = require('./enchantments')
const { data } = require('./registry')

/** @param {Block} block @param {number} age */
const ripe = (block, age) => Number(block.props.age) >= age
/** @param {number} fortune */
const bonusSeeds = (fortune) =>
  Array.from({ length: 3 + fortune }, () => chance(4 / 7)).reduce((sum, one) => sum + one)
/** The odds at each level of Fortune. The last holds for higher ones too. @param {number} fortune @param {number[]} odds */
const lucky = (fortune, odds) => chance(odds[Math.min(fortune, odds.length - 1)])
/** What Fortune multiplies an ore's drop by. @param {number} fortune */
const times = (fortune) => (fortune ? Math.max(1, between(0, fortune + 1)) : 1)
/** What it adds to some others. @param {number} fortune */
const extra = (fortune) => (fortune ? between(0, fortune) : 0)
const FLINT_ODDS = [0.1, 1 / 7, 0.25, 1]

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

/** @param {Block} block @param {number} fortune @returns {Counts} */
function leafDrops({ name }, fortune) {
  const tree = name.replace('_leaves', '')
  const sapling = tree.endsWith('azalea') ? tree : `${tree}_sapling`
  return {
    [sapling]:
      tree === 'mangrove'
        ? 0
        : lucky(
            fortune,
            tree === 'jungle'
              ? [1 / 40, 1 / 36, 1 / 32, 1 / 24, 0.1]
              : [1 / 20, 1 / 16, 1 / 12, 0.1],
          ),
    stick: lucky(fortune, [1 / 50, 1 / 45, 1 / 40, 1 / 30, 0.1]) * between(1, 2),
    apple:
      tree === 'oak' || tree === 'dark_oak'
        ? lucky(fortune, [1 / 200, 1 / 180, 1 / 160, 1 / 120, 1 / 40])
        : 0,
  }
}

/** @typedef {[string, (block: Block, fortune: number, tool: string) => Counts][]} Table */

/** The first pattern that matches a whole name wins. @type {Table} */
const TABLE = [
  ['potted_.*', (b) => ({ flower_pot: 1, [b.name.slice(7).replace('azalea_bush', 'azalea')]: 1 })],
  ['stone', () => ({ cobblestone: 1 })],
  ['deepslate', () => ({ cobbled_deepslate: 1 })],
  ['grass_block|podzol|mycelium|dirt_path|farmland', () => ({ dirt: 1 })],
  ['.*_nylium', () => ({ netherrack: 1 })],
  ['.*coal_ore', (_, f) => ({ coal: times(f) })],
  ['.*iron_ore', (_, f) => ({ raw_iron: times(f) })],
  ['.*copper_ore', (_, f) => ({ raw_copper: between(2, 5) * times(f) })],
  ['nether_gold_ore', (_, f) => ({ gold_nugget: between(2, 6) * times(f) })],
  ['.*gold_ore', (_, f) => ({ raw_gold: times(f) })],
  ['.*diamond_ore', (_, f) => ({ diamond: times(f) })],
  ['.*emerald_ore', (_, f) => ({ emerald: times(f) })],
  ['.*lapis_ore', (_, f) => ({ lapis_lazuli: between(4, 9) * times(f) })],
  ['.*redstone_ore', (_, f) => ({ redstone: between(4, 5) + extra(f) })],
  ['nether_quartz_ore', (_, f) => ({ quartz: times(f) })],
  ['gravel', (_, f) => ({ [lucky(f, FLINT_ODDS) ? 'flint' : 'gravel']: 1 })],
  ['clay', () => ({ clay_ball: 4 })],
  ['glowstone', (_, f) => ({ glowstone_dust: Math.min(4, between(2, 4) + extra(f)) })],
  ['sea_lantern', (_, f) => ({ prismarine_crystals: Math.min(5, between(2, 3) + extra(f)) })],
  [
    'amethyst_cluster',
    (_, f, tool) => ({ amethyst_shard: tool.endsWith('_pickaxe') ? 4 * times(f) : 2 }),
  ],
  [
    'gilded_blackstone',
    (b, f) => (lucky(f, FLINT_ODDS) ? { gold_nugget: between(2, 5) } : { [b.name]: 1 }),
  ],
  ['creaking_heart', (_, f) => ({ resin_clump: Math.min(9, between(1, 3) + extra(f)) })],
  ['resin_clump', (b) => ({ resin_clump: sides(b) })],
  ['.*_coral_block', (b) => ({ [`dead_${b.name.replace('dead_', '')}`]: 1 })],
  ['sea_pickle', (b) => ({ sea_pickle: Number(b.props.pickles) })],
  ['pink_petals', (b) => ({ pink_petals: Number(b.props.flower_amount) })],
  ['.*candle', (b) => ({ [b.name]: Number(b.props.candles) })],
  ['.*candle_cake', (b) => ({ [b.name.replace('_cake', '')]: 1 })],
  ['composter', (b) => ({ composter: 1, bone_meal: +(Number(b.props.level) === 8) })],
  ['decorated_pot', (b) => ({ brick: 4 * is(b, 'cracked'), decorated_pot: 1 - is(b, 'cracked') })],
  ['tnt', (b) => ({ tnt: 1 - is(b, 'unstable') })],
  ['melon', (_, f) => ({ melon_slice: Math.min(9, between(3, 7) + extra(f)) })],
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
  [
    '(weeping|twisting)_vines.*',
    (b, f) => ({ [b.name.replace('_plant', '')]: lucky(f, [0.33, 0.55, 0.77, 1]) }),
  ],
  ['pale_moss_carpet', (b) => ({ pale_moss_carpet: is(b, 'bottom') })],
  ['mangrove_propagule', (b) => ({ mangrove_propagule: +ripe(b, 4) })],
  ['.*_leaves', leafDrops],
  ['short_grass|fern', (_, f) => ({ wheat_seeds: chance(0.125) * (1 + extra(2 * f)) })],
  ['tall_grass|large_fern', () => ({ wheat_seeds: chance(0.125) })],
  ['dead_bush', () => ({ stick: between(0, 2) })],
  ['(red|brown)_mushroom_block', (b) => ({ [b.name.replace('_block', '')]: between(-6, 2) })],
  ['wheat', (b, f) => ({ wheat: +ripe(b, 7), wheat_seeds: 1 + (ripe(b, 7) ? bonusSeeds(f) : 0) })],
  [
    'beetroots',
    (b, f) => ({ beetroot: +ripe(b, 3), beetroot_seeds: 1 + (ripe(b, 3) ? bonusSeeds(f) : 0) }),
  ],
  ['carrots', (b, f) => ({ carrot: ripe(b, 7) ? 2 + bonusSeeds(f) : 1 })],
  [
    'potatoes',
    (b, f) => ({
      potato: ripe(b, 7) ? 2 + bonusSeeds(f) : 1,
      poisonous_potato: ripe(b, 7) ? chance(0.02) : 0,
    }),
  ],
  ['(attached_)?(melon|pumpkin)_stem', stemDrops],
  ['torchflower_crop', () => ({ torchflower_seeds: 1 })],
  ['pitcher_crop', (b) => ({ [ripe(b, 4) ? 'pitcher_plant' : 'pitcher_pod']: 1 })],
  ['nether_wart', (b, f) => ({ nether_wart: ripe(b, 3) ? between(2, 4) + extra(f) : 1 })],
  ['cocoa', (b) => ({ cocoa_beans: ripe(b, 2) ? 3 : 1 })],
  [
    'sweet_berry_bush',
    (b, f) => ({ sweet_berries: ripe(b, 2) ? between(1, 2) + extra(f) + +ripe(b, 3) : 0 }),
  ],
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

/** What Silk Touch keeps as it is. @type {Table} */
const SILKEN = [
  ['infested_.*', (b) => ({ [b.name.replace('infested_', '')]: 1 })],
  ['snow', (b) => ({ snow_block: +(b.props.layers === '8'), snow: Number(b.props.layers) % 8 })],
  ['sculk_vein', (b) => ({ sculk_vein: sides(b) })],
  [
    '.*_(ore|leaves|nylium|bud)|.*glass(_pane)?|(.*_)?ice|.*_coral(_block|_fan|_wall_fan)?|.*sculk.*|' +
      '.*mushroom_(block|stem)|(chiseled_)?bookshelf|(soul_)?campfire|(weeping|twisting)_vines.*|' +
      'stone|deepslate|grass_block|podzol|mycelium|gravel|clay|glowstone|sea_lantern|melon|cobweb|' +
      'snow_block|amethyst_cluster|gilded_blackstone|creaking_heart|ender_chest|bee_nest|' +
      'turtle_egg|pale_hanging_moss',
    (b) => ({ [b.name.replace(/_plant$|_wall(?=_fan)/, '')]: 1 }),
  ],
]

/** @param {Table} table */
const compiled = (table) =>
  table.map(([names, roll]) => ({ pattern: new RegExp(`^(${names})$`), roll }))
const RULES = compiled(TABLE)
const RULES_FOR_SHEARS = compiled(SHEARED)
const RULES_FOR_SILK_TOUCH = compiled(SILKEN)

/** @param {Block} block @param {Stack | null} tool @returns {Stack[]} */
function dropsOf(block, tool) {
  // Of a door, a tall plant or a bed, only one half carries the item.
  if (block.props.half === 'upper' || block.props.part === 'foot') return []
  const rules = [
    ...(levelOf(tool, 'silk_touch') ? RULES_FOR_SILK_TOUCH : []),
    ...(tool?.name === 'shears' ? RULES_FOR_SHEARS : []),
    ...RULES,
  ]
  const rule = rules.find(({ pattern }) => pattern.test(block.name))
  const counts = rule?.roll(block, levelOf(tool, 'fortune'), tool?.name ?? '') ?? {
    [block.name]: 1,
  }
  return Object.entries(counts)
    .filter(([name, count]) => count > 0 && name in data.itemsByName)
    .map(([name, count]) => ({ name, count }))
}

module.exports = { dropsOf }
