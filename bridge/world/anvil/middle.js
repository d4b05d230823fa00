// Finds the middle of a save's land, reading about as much of a huge save as of a small one.

const { listRegions, regionFile, sizeOf } = require('./region')

const MAX_CHUNKS_TRIED = 4096
/** How far from the edge of the land is far enough, in chunks. */
const MARGIN = 16

/** @param {{x: number, z: number}} block @returns {Coordinates} */
const chunkAt = ({ x, z }) => ({ x: x >> 4, z: z >> 4 })

/** @template {Coordinates} T @param {T[]} places @param {Coordinates} centre */
function nearestFirst(places, centre) {
  const distance = (/** @type {T} */ { x, z }) => (x - centre.x) ** 2 + (z - centre.z) ** 2
  return places.toSorted((a, b) => distance(a) - distance(b))
}

/** Unlike the mean, it is not drawn away by one far journey. @param {(Coordinates & {weight?: number})[]} places */
function median(places) {
  const half = places.reduce((sum, { weight = 1 }) => sum + weight, 0) / 2
  const [x, z] = /** @type {const} */ (['x', 'z']).map((axis) => {
    let sum = 0
    for (const place of places.toSorted((a, b) => a[axis] - b[axis])) {
      sum += place.weight ?? 1
      if (sum >= half) return place[axis]
    }
    return 0
  })
  return { x, z }
}

/** A place and the others within `radius`, as a square. @param {Coordinates} centre @param {number} radius */
function square({ x, z }, radius) {
  const side = 2 * radius + 1
  return Array.from({ length: side * side }, (_, i) => ({
    x: x - radius + (i % side),
    z: z - radius + Math.floor(i / side),
  }))
}

/** The tables also list half-generated chunks, so their middle can be near the land's edge. @param {ChunkSource} source @param {Coordinates} start */
function awayFromEdges(source, start) {
  const at = { x: start.x, z: start.z }
  for (const axis of /** @type {const} */ (['x', 'z', 'x'])) {
    const [before, after] = [-1, 1].map((step) => {
      let room = 0
      while (room < MARGIN && source.hasLand({ ...at, [axis]: at[axis] + (room + 1) * step }))
        room++
      return room
    })
    at[axis] += Math.trunc((after - before) / 2)
  }
  return at
}

/** @param {ChunkSource} source @returns {Coordinates | null} a chunk with land, if there is any */
function findMiddle(source) {
  const regions = listRegions(source.folder)
    .map((region) => ({ ...region, weight: sizeOf(regionFile(source.folder, region)) }))
    .filter(({ weight }) => weight > 0)
  const tried = new Set()
  for (const region of nearestFirst(regions, median(regions))) {
    const chunks = square(region, 1).flatMap((near) => source.listedIn(near))
    for (const chunk of nearestFirst(chunks, median(chunks))) {
      const key = `${chunk.x},${chunk.z}`
      if (!tried.has(key) && source.hasLand(chunk)) return awayFromEdges(source, chunk)
      if (tried.add(key).size > MAX_CHUNKS_TRIED) return null
    }
  }
  return null
}

module.exports = { chunkAt, findMiddle, nearestFirst, square }
