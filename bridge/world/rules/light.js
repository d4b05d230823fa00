// Light is worked out when a rule asks for it, by a search from the cell towards what shines.
const { MAX_LIGHT, emissionOf, opacityOf } = require('../data/light')
const { FACES, chunkKey } = require('../geometry')

const DAY_TICKS = 24000
const STEPS = Object.values(FACES).map(({ x, y, z }) => x + (z << 5) + (y << 10))
/** The search's cells are numbered within a cube of 32 a side, around this one. */
const MIDDLE = 16 + (16 << 5) + (16 << 10)
const visited = new Uint32Array(32 ** 3)
let searches = 0

/** How many levels the hour takes from the sky's light, from 0 to 11. @param {Game} game */
function skyDarkening({ dayTime }) {
  const day = (dayTime / DAY_TICKS + 0.75) % 1
  const sun = (2 * day + 0.5 - Math.cos(day * Math.PI) / 2) / 3
  const height = Math.max(-0.25, Math.min(0.25, Math.cos(sun * 2 * Math.PI)))
  return Math.floor((0.5 - 2 * height) * 11)
}

/** @param {Game} game */
const isDay = (game) => skyDarkening(game) < 4

/** @param {Game} game @param {Vec3} point */
const seesSky = ({ terrain }, { x, y, z }) =>
  Math.floor(y) > terrain.roofAt(Math.floor(x), Math.floor(z))

/**
 * The light at a point, as at noon. A level below `least` may be given as 0.
 * @param {Game} game @param {Vec3} point @param {number} [darkening] ends the search once no block
 *   could outshine the sky
 */
function lightsAt(game, point, least = 1, darkening = MAX_LIGHT) {
  const { terrain, simulatedChunks } = game
  const origin = point.floored()
  const home = chunkKey(origin.x >> 4, origin.z >> 4)
  let [sky, block, ring] = [0, 0, [MIDDLE]]
  visited[MIDDLE] = ++searches
  for (let level = MAX_LIGHT; level >= least && ring.length > 0; level--) {
    if (sky > 0 && level <= Math.max(block, sky - darkening)) break
    const next = []
    for (const cell of ring) {
      const x = origin.x + (cell & 31) - 16
      const y = origin.y + (cell >> 10) - 16
      const z = origin.z + ((cell >> 5) & 31) - 16
      const chunk = chunkKey(x >> 4, z >> 4)
      if (chunk !== home && !simulatedChunks.has(chunk)) continue
      const state = terrain.get(x, y, z)
      block = Math.max(block, emissionOf(state) - (MAX_LIGHT - level))
      if (opacityOf(state) === MAX_LIGHT) continue
      if (sky === 0 && y > terrain.roofAt(x, z)) sky = level
      for (const step of STEPS) {
        if (visited[cell + step] !== searches) next.push(cell + step)
        visited[cell + step] = searches
      }
    }
    ring = next
  }
  return { sky, block }
}

/**
 * The brighter of the two lights. A level below `least` may be given as 0.
 * @param {Game} game @param {Vec3} point @param {number} [darkening] 0 is as at noon
 */
function brightnessAt(game, point, least = 1, darkening = skyDarkening(game)) {
  const { sky, block } = lightsAt(game, point, least, darkening)
  return Math.max(block, sky - darkening)
}

/** Plants count the sky's light in full, even at night. @param {Game} game @param {Vec3} cell */
const isLitForPlants = (game, cell, least = 9) => brightnessAt(game, cell, least, 0) >= least

module.exports = { DAY_TICKS, brightnessAt, isDay, isLitForPlants, lightsAt, seesSky, skyDarkening }
