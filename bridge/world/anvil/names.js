// Turns the blocks, items and biomes of any version into those of the practice world's.
const { blockNamed } = require('../data/blocks')
const { data, namesIn } = require('../data/registry')
const { reportReplaced } = require('../notices')

/** The same block or item under another version's name. */
const RENAMED = new Map([
  ['grass', 'short_grass'],
  ['iron_chain', 'chain'],
  ['scute', 'turtle_scute'],
  ...['archer', 'arms_up', 'prize', 'skull'].map(
    (kind) => /** @type {const} */ ([`pottery_shard_${kind}`, `${kind}_pottery_sherd`]),
  ),
])

/**
 * For blocks of newer versions and of mods: a pattern for the whole name, and a block with much the
 * same collision. The first that gives a known block counts.
 * @type {[pattern: string, standIn: string, props?: Record<string, string>][]}
 */
const STAND_INS = [
  ['potted_.*', 'flower_pot'],
  ['bush|leaf_litter|.*dry_grass|red_shrub', 'short_grass'],
  ['firefly_bush', 'fern'],
  ['wildflowers|cactus_flower', 'pink_petals'],
  ['golden_dandelion', 'dandelion'],
  ['shelf_mushroom', 'cocoa'],
  ['dried_ghast', 'heavy_core'],
  ['.*_shelf', 'iron_trapdoor', { open: 'true' }],
  ['.*_golem_statue', 'decorated_pot'],
  ['sulfur_spike', 'pointed_dripstone'],
  ['(.*)(?:sulfur|cinnabar)(.*)', '$1tuff$2'],
  ['(stripped_)?.*poplar(_.*)', '$1birch$2'],
  ['.*_(chain|chest|lantern|lightning_rod|wall_torch|ladder|rail|vine)', '$1'],
  ['.*_torch', 'torch'],
  ['.*_bars', 'iron_bars'],
  ['.*_pane', 'glass_pane'],
  ['.*_wall_((?:hanging_)?sign)', 'oak_wall_$1'],
  ['.*?_((?:hanging_)?sign|door|trapdoor|fence|fence_gate|button|pressure_plate)', 'oak_$1'],
  ['.*_(log|wood|planks|leaves|sapling)', 'oak_$1'],
  ['.*_wool_(slab|stairs)', 'oak_$1'],
  ['.*_(slab|stairs|wall)', 'stone_brick_$1'],
  ['.*_(bed|carpet)', 'white_$1'],
  ['(?:.*_)?(?:grass|bush|shrub|fern|flowers?|plant|sprouts?|roots|petals|crop)', 'short_grass'],
  ['(?:.*_)?air', 'air'],
  ['.*', 'stone'],
]

const BIOME_IDS = new Map(namesIn('worldgen/biome').map((name, id) => [name, id]))
const BIOME_STAND_INS = new Map([
  ['sulfur_caves', 'dripstone_caves'],
  ['dappled_forest', 'forest'],
])

/** @param {string} id */
const shortName = (id) => id.replace(/^minecraft:/, '')

/** @param {string} id */
const currentName = (id) => RENAMED.get(shortName(id)) ?? shortName(id)

/** @param {string} name */
const isBlock = (name) => Object.hasOwn(data.blocksByName, name)

/** @type {Map<string, {name: string, props?: Record<string, string>}>} */
const chosen = new Map()

/** @param {string} unknown */
function standInFor(unknown) {
  const plain = unknown.replace(/^.*[:/]/, '')
  for (const [pattern, replacement, props] of STAND_INS) {
    if (chosen.has(unknown)) break
    const whole = new RegExp(`^(?:${pattern})$`, 's')
    const name = plain.replace(whole, replacement)
    if (whole.test(plain) && isBlock(name)) chosen.set(unknown, { name, props })
  }
  return chosen.get(unknown) ?? { name: 'stone' }
}

/** Properties that were renamed. Others that do not fit get their defaults. @param {any} props */
function currentProps(props) {
  const heart = props?.creaking_heart_state ?? props?.creaking
  return heart ? { ...props, active: heart === 'awake' || heart === 'active' } : props
}

/**
 * @param {any} entry of a palette: `{Name, Properties}`, or from 26.3 on `{id, properties}`, a
 *   bare name, or in a mixed list a name under the empty key
 * @returns {number} a state id
 */
function blockState(entry) {
  const name = currentName(entry.Name ?? entry.id ?? entry[''] ?? entry)
  const props = currentProps(entry.Properties ?? entry.properties)
  if (isBlock(name)) return blockNamed(name, props).state
  const standIn = standInFor(name)
  reportReplaced('blocks', name, standIn.name)
  return blockNamed(standIn.name, { ...props, ...standIn.props }).state
}

/** @param {string} id @returns {string | null} null for an item that the practice world lacks */
function itemName(id) {
  const name = currentName(id)
  if (Object.hasOwn(data.itemsByName, name)) return name
  reportReplaced('items', name, 'nothing')
  return null
}

/** @param {string} id @returns {number} */
function biomeId(id) {
  const name = shortName(id)
  const known = BIOME_IDS.get(name)
  if (known !== undefined) return known
  const standIn = BIOME_STAND_INS.get(name) ?? 'plains'
  reportReplaced('biomes', name, standIn)
  return biomeId(standIn)
}

module.exports = { blockState, itemName, biomeId, shortName }
