// What grown mobs drop to weapons without enchantments.

const { between, chance, pickWeighted } = require('./chance')

const few = () => between(0, 2)
const anyFish = () => pickWeighted({ cod: 60, salmon: 25, pufferfish: 13, tropical_fish: 2 })
const WITCH_GOODS = {
  stick: 2,
  sugar: 1,
  gunpowder: 1,
  spider_eye: 1,
  glass_bottle: 1,
  glowstone_dust: 1,
}

/**
 * Every row that names a mob is rolled. The empty name stands for nothing.
 * @type {[string, (type: string, traits: Traits) => Counts][]}
 */
const ALWAYS = [
  ['cow mooshroom', () => ({ beef: between(1, 3), leather: few() })],
  ['pig', () => ({ porkchop: between(1, 3) })],
  [
    'sheep',
    (_, { colour = 'white', sheared }) => ({
      mutton: between(1, 2),
      [`${colour}_wool`]: +!sheared,
    }),
  ],
  ['chicken', () => ({ chicken: 1, feather: few() })],
  ['rabbit', () => ({ rabbit: 1, rabbit_hide: between(0, 1) })],
  ['horse donkey mule llama trader_llama', () => ({ leather: few() })],
  ['cat spider cave_spider', () => ({ string: few() })],
  ['panda', () => ({ bamboo: 1 })],
  ['parrot', () => ({ feather: between(1, 2) })],
  ['polar_bear', () => ({ [pickWeighted({ cod: 3, salmon: 1 })]: few() })],
  ['turtle', () => ({ seagrass: few() })],
  ['dolphin', () => ({ cod: between(0, 1) })],
  ['cod salmon pufferfish tropical_fish', (type) => ({ [type]: 1, bone_meal: chance(0.05) })],
  ['squid', () => ({ ink_sac: between(1, 3) })],
  ['glow_squid', () => ({ glow_ink_sac: between(1, 3) })],
  ['iron_golem', () => ({ iron_ingot: between(3, 5), poppy: few() })],
  ['snow_golem', () => ({ snowball: between(0, 15) })],
  ['zombie husk drowned zombie_villager zombie_horse', () => ({ rotten_flesh: few() })],
  ['skeleton stray bogged', () => ({ arrow: few() })],
  ['skeleton stray bogged wither_skeleton skeleton_horse', () => ({ bone: few() })],
  ['wither_skeleton', () => ({ coal: between(-1, 1) })],
  ['creeper ghast', () => ({ gunpowder: few() })],
  ['ghast', () => ({ ghast_tear: between(0, 1) })],
  ['slime', () => ({ slime_ball: few() })],
  ['enderman', () => ({ ender_pearl: between(0, 1) })],
  ['shulker', () => ({ shulker_shell: chance(0.5) })],
  ['strider', () => ({ string: between(2, 5) })],
  ['hoglin', () => ({ porkchop: between(2, 4), leather: between(0, 1) })],
  ['zoglin', () => ({ rotten_flesh: between(1, 3) })],
  ['zombified_piglin', () => ({ rotten_flesh: between(0, 1), gold_nugget: between(0, 1) })],
  ['evoker', () => ({ totem_of_undying: 1 })],
  ['ravager', () => ({ saddle: 1 })],
  ['warden', () => ({ sculk_catalyst: 1 })],
  ['guardian elder_guardian', () => ({ prismarine_shard: few() })],
  ['guardian', () => ({ [pickWeighted({ cod: 2, prismarine_crystals: 2, '': 1 })]: 1 })],
  ['elder_guardian', () => ({ [pickWeighted({ cod: 3, prismarine_crystals: 2, '': 1 })]: 1 })],
  ['elder_guardian', () => ({ tide_armor_trim_smithing_template: chance(0.2) })],
  ['witch', witchDrops],
]

/** Only when a player has killed it. @type {typeof ALWAYS} */
const FOR_PLAYERS = [
  [
    'zombie husk zombie_villager',
    () => ({ [pickWeighted({ iron_ingot: 1, carrot: 1, potato: 1 })]: chance(0.025) }),
  ],
  ['drowned', () => ({ copper_ingot: chance(0.11) })],
  ['zombified_piglin', () => ({ gold_ingot: chance(0.025) })],
  ['rabbit', () => ({ rabbit_foot: chance(0.1) })],
  ['spider cave_spider', () => ({ spider_eye: between(-1, 1) })],
  ['stray bogged', () => ({ tipped_arrow: between(0, 1) })],
  ['wither_skeleton', () => ({ wither_skeleton_skull: chance(0.025) })],
  ['blaze', () => ({ blaze_rod: between(0, 1) })],
  ['breeze', () => ({ breeze_rod: between(1, 2) })],
  ['phantom', () => ({ phantom_membrane: between(0, 1) })],
  ['evoker vindicator', () => ({ emerald: between(0, 1) })],
  ['guardian elder_guardian', () => ({ [anyFish()]: chance(0.025) })],
  ['elder_guardian', () => ({ wet_sponge: 1 })],
]

function witchDrops() {
  /** @type {Counts} */
  const counts = { redstone: between(4, 8) }
  for (let rolls = between(1, 3); rolls > 0; rolls--) {
    const name = pickWeighted(WITCH_GOODS)
    counts[name] = (counts[name] ?? 0) + few()
  }
  return counts
}

/** @param {string} type @param {boolean} byPlayer @param {Traits} traits @returns {Stack[]} */
function lootOf(type, byPlayer, traits = {}) {
  return [...ALWAYS, ...(byPlayer ? FOR_PLAYERS : [])]
    .filter(([types]) => ` ${types} `.includes(` ${type} `))
    .flatMap(([, roll]) => Object.entries(roll(type, traits)))
    .filter(([name, count]) => name && count > 0)
    .map(([name, count]) => ({ name, count }))
}

module.exports = { lootOf }
