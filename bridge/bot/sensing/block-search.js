// Finds blocks section by section, and skips each section whose palette lacks them.
const { FACES, distance, holds } = require('./sight')

/**
 * @param {Terrain} terrain
 * @param {any} registry
 * @param {Wire.SearchRequest} query
 * @returns {[string, number, number, number][]} nearest first
 */
function search(terrain, registry, query) {
  const { centre, radius, nearest_to, limit, side } = query
  const wanted = statesOf(registry, query.names)
  for (const [id, name] of query.states ? wanted : []) {
    const asked = Object.entries(query.states?.[name] ?? {})
    const differs = ([key, value] = ['', '']) =>
      `${terrain.chunks.kind(id).properties[key]}` !== value
    if (asked.some(differs)) wanted.delete(id)
  }
  const excepted = new Set(query.without?.map(String))
  /** @type {{name: string, cell: Triple, distance: number}[]} */
  let found = []
  for (const section of sectionsHolding(terrain, wanted, query)) {
    if (found.length >= limit) {
      found = found.sort((a, b) => a.distance - b.distance).slice(0, limit)
      if (found[limit - 1].distance <= section.distance) break
    }
    for (const [cell, name] of matchesIn(section, wanted)) {
      if (distance(cell, centre) > radius) continue
      if (side && !side.some((sign, axis) => sign * (cell[axis] - centre[axis]) > 0)) continue
      if (query.within && !holds(query.within, cell)) continue
      if (query.spared?.some((box) => holds(box, cell))) continue
      if (query.exposed && !isExposed(terrain, cell)) continue
      if (query.dry && isWet(terrain, cell)) continue
      if (excepted.size && excepted.has(String(cell))) continue
      found.push({ name, cell, distance: distance(cell, nearest_to) })
    }
  }
  found.sort((a, b) => a.distance - b.distance)
  return found.slice(0, limit).map(({ name, cell }) => [name, ...cell])
}

/**
 * @param {{column: any, blocks: any, corner: Triple}} section
 * @param {Map<number, string>} wanted
 * @returns {[cell: Triple, name: string][]}
 */
function matchesIn({ column, blocks, corner: [x, y, z] }, wanted) {
  /** @type {[Triple, string][]} */
  const matches = []
  // From 1.18 the packed palette indexes can be read directly, which is much faster.
  const names = blocks?.palette?.map((/** @type {number} */ id) => wanted.get(id))
  const packed = names && blocks.data
  const place = { x: 0, y: 0, z: 0 }
  for (let index = 0; index < 4096; index++) {
    if (!packed) {
      place.x = index & 15
      place.z = (index >> 4) & 15
      place.y = y + (index >> 8)
    }
    const name = packed ? names[packed.get(index)] : wanted.get(column.getBlockStateId(place))
    if (name === undefined) continue
    matches.push([[x + (index & 15), y + (index >> 8), z + ((index >> 4) & 15)], name])
  }
  return matches
}

/**
 * @param {any} registry
 * @param {string[]} names
 */
function statesOf(registry, names) {
  /** @type {Map<number, string>} */
  const states = new Map()
  for (const name of names) {
    const block = registry.blocksByName[name]
    for (let id = block?.minStateId; id <= block?.maxStateId; id++) states.set(id, name)
  }
  return states
}

/**
 * @param {Terrain} terrain
 * @param {Map<number, string>} wanted
 * @param {Pick<Wire.SearchRequest, 'centre' | 'radius' | 'nearest_to'>} query
 */
function sectionsHolding(terrain, wanted, { centre, radius, nearest_to }) {
  const sections = []
  for (let x = (centre[0] - radius) >> 4; x <= (centre[0] + radius) >> 4; x++) {
    for (let z = (centre[2] - radius) >> 4; z <= (centre[2] + radius) >> 4; z++) {
      const column = terrain.column(x, z)
      for (const [index, section] of column?.sections.entries() ?? []) {
        /** @type {Triple} */
        const corner = [x * 16, (column.minY ?? 0) + index * 16, z * 16]
        if (!section || !mayHold(section, wanted) || gap(corner, centre) > radius) continue
        sections.push({ column, blocks: section.data, corner, distance: gap(corner, nearest_to) })
      }
    }
  }
  return sections.sort((a, b) => a.distance - b.distance)
}

/**
 * @param {any} section
 * @param {Map<number, string>} wanted
 */
function mayHold(section, wanted) {
  const palette = section.data?.palette ?? section.palette
  if (palette) return palette.some((/** @type {number} */ id) => wanted.has(id))
  return section.data?.value === undefined || wanted.has(section.data.value)
}

/**
 * From a point to the nearest block of a section.
 * @param {Triple} corner
 * @param {Triple} point
 */
function gap(corner, point) {
  const nearest = point.map((part, i) => Math.min(Math.max(part, corner[i]), corner[i] + 15))
  return distance(point, /** @type {Triple} */ (nearest))
}

/**
 * @param {Terrain} terrain
 * @param {Triple} cell
 */
function isExposed(terrain, [x, y, z]) {
  return FACES.some(([dx, dy, dz]) => {
    const neighbour = terrain.at(x + dx, y + dy, z + dz)
    return !neighbour.full && !neighbour.lava
  })
}

/**
 * @param {Terrain} terrain
 * @param {Triple} cell
 */
function isWet(terrain, [x, y, z]) {
  return FACES.some(([dx, dy, dz]) => terrain.at(x + dx, y + dy, z + dz).water)
}

module.exports = { isExposed, matchesIn, search, sectionsHolding, statesOf }
