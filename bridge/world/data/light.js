// How much light each block state gives off, and how much it holds back.
const { perState } = require('./blocks')

const MAX_LIGHT = 15
/** minecraft-data gives only the light of the default state. @type {[RegExp, number][]} */
const WHEN_LIT = [
  [/furnace$|^smoker$/, 13],
  [/redstone_ore$/, 9],
  [/^redstone_lamp$/, 15],
  [/candle(_cake)?$/, 3],
]
/** The game stops light at their whole faces. Here they stop it on every side. */
const SHADING = /_(slab|stairs)$|^(farmland|dirt_path)$/

const emissionOf = perState(({ name, props, info }) => {
  if (props.berries) return props.berries === 'true' ? 14 : 0
  if (props.lit === 'false') return 0
  return WHEN_LIT.find(([names]) => props.lit && names.test(name))?.[1] ?? info.emitLight
})

const opacityOf = perState(({ name, props, info }) =>
  SHADING.test(name) ? MAX_LIGHT : Math.max(info.filterLight, +(props.waterlogged === 'true')),
)

module.exports = { MAX_LIGHT, emissionOf, opacityOf }
