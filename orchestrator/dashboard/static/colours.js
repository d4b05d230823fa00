// The colours of blocks, items and bots. They go by name, so any game version has them.
import { live } from './live.js'

const DYES = {
  white: '#e9ecec',
  light_gray: '#9d9d97',
  gray: '#474f52',
  black: '#26262b',
  brown: '#835432',
  red: '#b02e26',
  orange: '#f9801d',
  yellow: '#fed83d',
  lime: '#80c71f',
  green: '#5e7c16',
  cyan: '#169c9c',
  light_blue: '#3ab3da',
  blue: '#3c44aa',
  purple: '#8932b8',
  magenta: '#c74ebd',
  pink: '#f38baa',
}

/** The first that matches. @type {[RegExp, string][]} */
const MATERIALS = [
  [/air$/, '#15181d'],
  [/water|kelp|seagrass|bubble/, '#4a86d4'],
  [/lava|magma|fire$/, '#f2711c'],
  [/cherry_leaves/, '#eeb0cb'],
  [/leaves|vine|cactus|bamboo$/, '#3d7a38'],
  [/grass|moss_|fern|sapling|sugar_cane|lily|seeds/, '#7aac57'],
  [/snow|quartz|calcite|diorite|bone|feather|string/, '#e8edf0'],
  [/ice$|glass/, '#a9c8f0'],
  [/diamond/, '#5fdcd4'],
  [/emerald/, '#3ccb6c'],
  [/gold|glowstone|torch|hay|wheat/, '#efc93d'],
  [/raw_iron|iron_ore/, '#d3a98a'],
  [/iron|bucket|shears/, '#d4d6d8'],
  [/copper|terracotta|red_sand|granite|brick|pumpkin|carrot/, '#bd7148'],
  [/redstone|apple|poppy|beef|pork|mutton|flesh|melon/, '#c8473b'],
  [/lapis/, '#2f55b5'],
  [/coal|obsidian|blackstone|netherite|flint|bedrock/, '#34333a'],
  [/nether|crimson/, '#7d3535'],
  [/warped/, '#2b8a80'],
  [/sand|end_stone/, '#dccf9c'],
  [/dirt|mud|podzol|farmland|soul_/, '#8c6546'],
  [/_log|_wood$|_stem/, '#6f5333'],
  [/plank|wooden|stick|chest|barrel|table|oak|birch|spruce|bread/, '#b8925a'],
  [/deepslate|basalt|tuff/, '#595a60'],
  [/gravel|clay/, '#9c9693'],
  [/stone|andesite|furnace/, '#8a8c8f'],
]

const BOTS = [
  '#4cc2ff',
  '#ffb340',
  '#ff7eb6',
  '#b794ff',
  '#3fe0c5',
  '#ff7a66',
  '#e8e85a',
  '#f1f3f5',
]

/** @type {Map<string, string>} */
const known = new Map()

/**
 * @param {string} name of a block or an item
 * @returns {string} as #rrggbb
 */
export function colourOf(name) {
  let colour = known.get(name)
  if (!colour) {
    const dye = Object.entries(DYES).find(([dye]) => name.startsWith(`${dye}_`))
    const isDyed = dye && !/sand|ice$|nether/.test(name)
    colour = (isDyed ? dye : MATERIALS.find(([pattern]) => pattern.test(name)))?.[1] ?? '#9a948a'
    known.set(name, colour)
  }
  return colour
}

/** @param {string} name */
export function botColour(name) {
  return BOTS[Math.max(0, live.fleet?.bot_names.indexOf(name) ?? 0) % BOTS.length]
}
