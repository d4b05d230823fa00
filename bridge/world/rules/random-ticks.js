// Each tick, `randomTickSpeed` blocks of every section near a player are picked to grow or decay.
const { Vec3 } = require('vec3')
const { blockOf, perState } = require('../data/blocks')
const { random } = require('../data/chance')
const { MIN_Y, chunkOfKey } = require('../geometry')
const { EMPTY_SECTION, SECTION_VOLUME } = require('../terrain/sections')

/** A chunk takes the picks of this many ticks at once, which is cheaper and no less random. */
const TICKS_PER_TURN = 10
/** More would pick each block several times a tick, and stop the world. */
const MAX_SPEED = SECTION_VOLUME

/** @param {Game} game */
function install(game) {
  const { terrain, updates } = game
  const reacts = perState((block) => updates.randomTicks.some(({ applies }) => applies(block)))
  /** @type {WeakMap<Uint16Array, boolean>} of sections as they were generated */
  const living = new WeakMap([[EMPTY_SECTION, false]])

  /** @param {Uint16Array} section */
  function hasLife(section) {
    if (!living.has(section)) living.set(section, section.some(reacts))
    return living.get(section)
  }

  /** @param {number} key @param {number} picks */
  function tickChunk(key, picks) {
    const { chunkX, chunkZ } = chunkOfKey(key)
    const [sections, edits] = [terrain.sectionsOf(key), terrain.edits.get(key)]
    for (let height = 0; height < sections.length; height++) {
      if (!edits?.has(height) && !hasLife(sections[height])) continue
      for (let pick = 0; pick < picks; pick++) {
        const index = Math.floor(random() * SECTION_VOLUME)
        if (!reacts(sections[height][index])) continue
        const block = blockOf(sections[height][index])
        const y = MIN_Y + height * 16 + (index >> 8)
        const position = new Vec3(chunkX * 16 + (index & 15), y, chunkZ * 16 + ((index >> 4) & 15))
        ruleFor(block)?.run(position, block)
      }
    }
  }

  /** @type {Map<Block, Game['updates']['randomTicks'][number] | undefined>} */
  const rules = new Map()
  /** @param {Block} block */
  function ruleFor(block) {
    if (!rules.has(block)) {
      rules.set(
        block,
        updates.randomTicks.find(({ applies }) => applies(block)),
      )
    }
    return rules.get(block)
  }

  game.everyWorldTick(() => {
    const picks = Math.min(MAX_SPEED, Number(game.gamerules.randomTickSpeed)) * TICKS_PER_TURN
    if (picks <= 0) return
    let turn = game.gameTime
    for (const key of game.simulatedChunks) if (turn++ % TICKS_PER_TURN === 0) tickChunk(key, picks)
  })
}

module.exports = { install }
