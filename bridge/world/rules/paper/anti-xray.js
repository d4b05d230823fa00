// Paper's anti-xray, with its default lists. Chunks are sent with the blocks that nobody can see
// disguised: engine mode 1 shows ore as stone, and mode 2 shows ore and stone as random ore.
// The truth follows as block changes, around a block that is hit or removed.

const { perState, stateOf } = require('../../data/blocks')
const { STATE_COUNT, data } = require('../../data/registry')
const { toVec3, MIN_Y, chunkOfKey } = require('../../geometry')
const { hash } = require('../../terrain/noise')
const { SECTION_VOLUME, sectionAt } = require('../../terrain/sections')
const { reachesBlock } = require('../reach')

const MAX_BLOCK_HEIGHT = 64
const UPDATE_RADIUS = 2
const ORES = ['coal', 'copper', 'diamond', 'emerald', 'gold', 'iron', 'lapis', 'redstone']
const FAKES = [
  ...ORES.flatMap((ore) => [`${ore}_ore`, `deepslate_${ore}_ore`]),
  ...['raw_copper_block', 'raw_iron_block', 'mossy_cobblestone', 'obsidian', 'clay'],
]
/** @type {Record<number, string[]>} by engine mode */
const DISGUISED = {
  1: [...FAKES, 'chest', 'ender_chest'],
  2: [...FAKES, 'stone', 'deepslate', 'oak_planks'],
}
/** Opaque cubes that hide nothing. Paper goes by what conducts redstone, with a few exceptions. */
const NO_COVER = /^(glowstone|sea_lantern|redstone_block|observer|tnt|(sticky_)?piston)$/

const STEPS = Array.from({ length: 2 * UPDATE_RADIUS + 1 }, (_, i) => i - UPDATE_RADIUS)
const NEARBY = STEPS.flatMap((x) => STEPS.flatMap((y) => STEPS.map((z) => [x, y, z]))).filter(
  ([x, y, z]) => (x || y || z) && Math.abs(x) + Math.abs(y) + Math.abs(z) <= UPDATE_RADIUS,
)

const covers = perState(
  ({ isCube, info, name }) => isCube && !info.transparent && !NO_COVER.test(name),
)

/** @param {string[]} names @returns {Uint8Array} 1 for each state of these blocks */
function statesOf(names) {
  const table = new Uint8Array(STATE_COUNT)
  for (const { minStateId, maxStateId } of names.map((name) => data.blocksByName[name])) {
    table.fill(1, minStateId, maxStateId + 1)
  }
  return table
}

/** @param {number} mode @returns {(x: number, y: number, z: number) => number} the state to show */
function disguiseFor(mode) {
  const [stone, deepslate, ...fakes] = ['stone', 'deepslate', ...FAKES].map(stateOf)
  if (mode === 1) return (_, y) => (y < 0 ? deepslate : stone)
  return (x, y, z) => fakes[hash(mode, x, y, z) % fakes.length]
}

/** @param {Game} game */
function install(game) {
  const { terrain, settings } = game
  const mode = settings.antiXray ?? Number(settings.rules === 'paper')
  if (mode === 0) return
  const isDisguised = statesOf(DISGUISED[mode])
  const disguise = disguiseFor(mode)

  /** @param {Uint16Array} section @param {number} west @param {number} bottom @param {number} north */
  function shown(section, west, bottom, north) {
    let copy = section
    for (let i = 0; i < SECTION_VOLUME; i++) {
      if (!isDisguised[section[i]]) continue
      const [x, y, z] = [i & 15, i >> 8, (i >> 4) & 15]
      const isBuried =
        covers(y < 15 ? section[i + 256] : terrain.get(west + x, bottom + 16, north + z)) &&
        covers(y > 0 ? section[i - 256] : terrain.get(west + x, bottom - 1, north + z)) &&
        covers(x < 15 ? section[i + 1] : terrain.get(west + 16, bottom + y, north + z)) &&
        covers(x > 0 ? section[i - 1] : terrain.get(west - 1, bottom + y, north + z)) &&
        covers(z < 15 ? section[i + 16] : terrain.get(west + x, bottom + y, north + 16)) &&
        covers(z > 0 ? section[i - 16] : terrain.get(west + x, bottom + y, north - 1))
      if (!isBuried) continue
      if (copy === section) copy = section.slice()
      copy[i] = disguise(west + x, bottom + y, north + z)
    }
    return copy
  }

  /** @param {Vec3} centre */
  function reveal({ x, y, z }) {
    if (y >= MAX_BLOCK_HEIGHT + UPDATE_RADIUS) return
    for (const [dx, dy, dz] of NEARBY) {
      if (isDisguised[terrain.get(x + dx, y + dy, z + dz)]) terrain.resend(x + dx, y + dy, z + dz)
    }
  }

  terrain.asSent = (key, sections) => {
    const { chunkX, chunkZ } = chunkOfKey(key)
    return sections.map((section, height) =>
      height < sectionAt(MAX_BLOCK_HEIGHT)
        ? shown(section, chunkX * 16, MIN_Y + height * 16, chunkZ * 16)
        : section,
    )
  }
  game.on('blockReplaced', (position, before, after) => {
    if (covers(before.state) && !covers(after.state)) reveal(position)
  })
  game.onAction('block_dig', (player, { status, location }) => {
    const position = toVec3(location)
    if (status <= 2 && reachesBlock(player, position)) reveal(position)
  })
}

module.exports = { install }
