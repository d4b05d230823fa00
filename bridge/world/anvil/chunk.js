// A chunk's NBT, as saved from 1.18 on, turned into the practice world's sections.
const { stateOf } = require('../data/blocks')
const { MAX_Y, MIN_Y } = require('../geometry')
const { warn } = require('../notices')
const { EMPTY_SECTION, SECTION_COUNT, SECTION_VOLUME, sectionAt } = require('../terrain/sections')
const { biomeId, blockState, shortName } = require('./names')

/**
 * @typedef {object} Chunk
 * @property {Uint16Array[]} sections
 * @property {Uint16Array[]} biomes
 * @property {any[]} blockEntities
 */

const BIOME_VOLUME = 64
const MIN_BLOCK_BITS = 4
const BEDROCK = new Uint16Array(SECTION_VOLUME).fill(stateOf('bedrock'))
const PLAINS = new Uint16Array(BIOME_VOLUME).fill(biomeId('plains'))

/** What stands where the save has no land. @type {Chunk} */
const WALL = {
  sections: new Array(SECTION_COUNT).fill(BEDROCK),
  biomes: new Array(SECTION_COUNT).fill(PLAINS),
  blockEntities: [],
}

/**
 * Indices into the palette are packed into longs from the low end, and none spans two longs.
 * @param {number[]} palette @param {[high: number, low: number][] | undefined} longs
 * @param {number} volume @param {number} minBits
 */
function unpack(palette, longs, volume, minBits) {
  const values = new Uint16Array(volume)
  if (palette.length === 1) return values.fill(palette[0])
  const bits = Math.max(minBits, 32 - Math.clz32(palette.length - 1))
  const [perLong, mask] = [Math.floor(64 / bits), (1 << bits) - 1]
  if (longs?.length !== Math.ceil(volume / perLong)) throw new Error('wrong number of blocks')
  let i = 0
  for (const long of longs) {
    let high = long[0]
    let low = long[1]
    for (const end = Math.min(i + perLong, volume); i < end; i++) {
      if ((low & mask) >= palette.length) throw new Error('a block is not in the palette')
      values[i] = palette[low & mask]
      low = (low >>> bits) | (high << (32 - bits))
      high >>>= bits
    }
  }
  return values
}

/** @param {any} states */
function readBlocks(states) {
  const palette = states?.palette?.map(blockState) ?? []
  if (!palette.some(Boolean)) return EMPTY_SECTION
  return unpack(palette, states.data, SECTION_VOLUME, MIN_BLOCK_BITS)
}

/** @param {any} biomes */
const readBiomes = (biomes) =>
  biomes?.palette?.length
    ? unpack(biomes.palette.map(biomeId), biomes.data, BIOME_VOLUME, 1)
    : PLAINS

/** @param {any} tag */
const isFull = (tag) => shortName(tag.Status ?? 'full') === 'full'

/** An upgraded chunk is complete from y=0 up, until the game generates the part below. @param {any} tag */
const awaitsDeepening = (tag) =>
  !isFull(tag) && /(heightmaps|spawn|full)$/.test(tag.below_zero_retrogen?.target_status ?? '')

/** Whether the game has generated all of the chunk's land. @param {any} tag */
const isFinished = (tag) => isFull(tag) || awaitsDeepening(tag)

/** Throws if the NBT is not a chunk's. @param {any} tag @returns {Chunk} */
function decodeChunk(tag) {
  const sections = new Array(SECTION_COUNT).fill(EMPTY_SECTION)
  const biomes = [...WALL.biomes]
  for (const section of tag.sections) {
    const [index, blocks] = [sectionAt(section.Y * 16), readBlocks(section.block_states)]
    if (index in sections) {
      sections[index] = blocks
      biomes[index] = readBiomes(section.biomes)
    } else if (blocks !== EMPTY_SECTION) {
      warn(`The save has blocks below y=${MIN_Y} or above y=${MAX_Y}, which are left out.`)
    }
  }
  if (awaitsDeepening(tag)) sections.fill(BEDROCK, 0, sectionAt(0))
  return { sections, biomes, blockEntities: tag.block_entities ?? [] }
}

module.exports = { WALL, isFinished, decodeChunk }
