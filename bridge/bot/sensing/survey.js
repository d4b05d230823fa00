// Every block of a box, as a palette and an index for each place.

/** @type {Handler<'survey'>} */
function survey({ chunks }, { box: [[west, east], [bottom, top], [north, south]] }) {
  const terrain = chunks.terrain()
  const cells = Buffer.alloc(2 * (east - west + 1) * (top - bottom + 1) * (south - north + 1))
  /** @type {Map<Kind, number>} */
  const indexes = new Map()
  let offset = 0
  for (let y = bottom; y <= top; y++) {
    for (let z = north; z <= south; z++) {
      for (let x = west; x <= east; x++) {
        const kind = terrain.at(x, y, z)
        if (!indexes.has(kind)) indexes.set(kind, indexes.size)
        offset = cells.writeUInt16LE(Number(indexes.get(kind)), offset)
      }
    }
  }
  const palette = [...indexes.keys()].map(({ name, properties, empty }) => ({
    name,
    properties: Object.fromEntries(Object.entries(properties).map(([k, v]) => [k, String(v)])),
    solid: !empty,
  }))
  return { palette, cells: cells.toString('base64') }
}

module.exports = { survey }
