/** @import { Generator } from '../types' */
const path = require('node:path')
const { Vec3 } = require('vec3')
const { blockNamed, blockOf } = require('../data/blocks')
const { data } = require('../data/registry')
const { indexInSection, sectionAt } = require('../terrain/sections')
const { listChunks, listRegions, readChunk } = require('./region')

const AIR = new Uint16Array(4096)
const WALL = new Array(24).fill(new Uint16Array(4096).fill(blockNamed('bedrock').state))
/** @type {Record<string, string>} */
const RENAMED = { grass: 'short_grass', iron_chain: 'chain' }

/** @param {any} entry */
function stateOf({ Name, Properties }) {
  const given = Name.replace('minecraft:', '')
  const name = RENAMED[given] ?? given
  return data.blocksByName[name] ? blockNamed(name, Properties).state : 0
}

/** @param {any} states */
function decode({ palette, data: longs }) {
  const ids = palette.map(stateOf)
  if (ids.length === 1) return ids[0] ? new Uint16Array(4096).fill(ids[0]) : AIR
  const bits = Math.max(4, 32 - Math.clz32(ids.length - 1))
  const perLong = Math.floor(64 / bits)
  return new Uint16Array(4096).map((_, i) => {
    const [high, low] = longs[Math.floor(i / perLong)]
    const shift = (i % perLong) * bits
    const word =
      shift >= 32 ? high >>> (shift - 32) : (low >>> shift) | (shift && high << (32 - shift))
    return ids[word & ((1 << bits) - 1)]
  })
}

/** @param {string} save @returns {Generator} */
function openSave(save) {
  const folder = path.join(save, 'region')
  /** @param {number} x @param {number} z @returns {Uint16Array[]} */
  function column(x, z) {
    const chunk = readChunk(folder, x, z)
    if (!/^(minecraft:)?full$/.test(chunk?.Status)) return WALL
    const sections = new Array(24).fill(AIR)
    for (const { Y, block_states } of chunk.sections) {
      if (block_states && Y >= -4 && Y < 20) sections[Y + 4] = decode(block_states)
    }
    return sections
  }
  const chunks = listRegions(folder).flatMap((region) => listChunks(folder, region))
  const [x0, z0] = [chunks.map(({ x }) => x), chunks.map(({ z }) => z)].map(
    (all) => all.sort((a, b) => a - b)[all.length >> 1],
  )
  chunks.sort((a, b) => Math.hypot(a.x - x0, a.z - z0) - Math.hypot(b.x - x0, b.z - z0))
  for (const { x, z } of chunks) {
    const sections = column(x, z)
    for (let y = 319; y > -64; y--) {
      const block = blockOf(sections[sectionAt(y)][indexInSection(8, y, 8)])
      if (/^(grass_block|sand|snow_block|podzol)$/.test(block.name))
        return { column, spawn: new Vec3(x * 16 + 8, y + 1, z * 16 + 8) }
      if (block.isCube || block.name === 'water') break
    }
  }
  throw new Error(`${save} has no dry ground`)
}

module.exports = { openSave }
