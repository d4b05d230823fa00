// Writes small Java Edition saves. It shares no code with the reader.
// As a script: node save-builder.js FOLDER [SIDE] writes a meadow of SIDE by SIDE chunks.
const fs = require('node:fs')
const path = require('node:path')
const zlib = require('node:zlib')
const nbt = require('prismarine-nbt')

const SECTOR = 4096
const COMPRESSION = { gzip: 1, zlib: 2, none: 3, lz4: 4 }

/** Plain values as NBT: numbers are ints, and an array of BigInts is a long array. */
function tag(value) {
  if (typeof value === 'string') return nbt.string(value)
  if (typeof value === 'number') return nbt.int(value)
  if (value instanceof Int32Array) return nbt.intArray([...value])
  if (!Array.isArray(value)) {
    const entries = Object.entries(value).filter(([, inner]) => inner !== undefined)
    return nbt.comp(Object.fromEntries(entries.map(([key, inner]) => [key, tag(inner)])))
  }
  if (typeof value[0] === 'bigint') {
    const half = (bits) => Number(BigInt.asIntN(32, bits))
    return nbt.longArray(value.map((long) => [half(long >> 32n), half(long)]))
  }
  const tags = value.map(tag)
  return nbt.list({ type: tags[0]?.type ?? 'end', value: tags.map((inner) => inner.value) })
}

const toBytes = (value) => nbt.writeUncompressed({ ...tag(value), name: '' })

const namespaced = (name) => (name.includes(':') ? name : `minecraft:${name}`)

/** `oak_log[axis=x]` as the palette holds it. 26.3 has other keys, and bare names. */
function paletteOf(blocks, isCompact) {
  const entries = blocks.map((block) => {
    const [name, ...pairs] = block.split(/[[,\]]/).filter(Boolean)
    const props = pairs.length ? Object.fromEntries(pairs.map((one) => one.split('='))) : undefined
    return { Name: namespaced(name), Properties: props }
  })
  if (!isCompact) return entries
  if (entries.every(({ Properties }) => !Properties)) return entries.map(({ Name }) => Name)
  return entries.map(({ Name, Properties }) =>
    Properties ? { id: Name, properties: Properties } : { '': Name },
  )
}

function paletted(side, valueAt, minBits, describe) {
  const values = Array.from({ length: side ** 3 }, (_, i) =>
    valueAt(i % side, Math.floor(i / side ** 2), Math.floor(i / side) % side),
  )
  const palette = [...new Set(values)]
  if (palette.length === 1) return { palette: describe(palette) }
  const bits = Math.max(minBits, Math.ceil(Math.log2(palette.length)))
  const perLong = Math.floor(64 / bits)
  const data = new Array(Math.ceil(values.length / perLong)).fill(0n)
  values.forEach((value, i) => {
    data[Math.floor(i / perLong)] |= BigInt(palette.indexOf(value)) << BigInt((i % perLong) * bits)
  })
  return { palette: describe(palette), data }
}

const meadow = (_x, y) => (y < 63 ? 'stone' : y === 63 ? 'grass_block' : 'air')

/** A chunk's NBT. `block` and `biome` take the world's coordinates, and `rest` is laid over it. */
function chunk(x, z, options = {}) {
  const { block = meadow, biome = () => 'plains', layers = [3, 4], isCompact, ...rest } = options
  const at = (Y, of, scale) => (i, j, k) =>
    of(x * 16 + i * scale, Y * 16 + j * scale, z * 16 + k * scale)
  const sections = layers.map((Y) => ({
    Y,
    block_states: paletted(16, at(Y, block, 1), 4, (blocks) => paletteOf(blocks, isCompact)),
    biomes: paletted(4, at(Y, biome, 4), 1, (names) => names.map(namespaced)),
  }))
  // The game also stores light for one section above the top, with no blocks.
  sections.push({ Y: 20 })
  return { DataVersion: 4189, xPos: x, zPos: z, Status: 'minecraft:full', sections, ...rest }
}

/** LZ4 in lz4-java's framing: a stored block, then one in which runs of a byte are matches. */
function lz4(bytes) {
  const more = (length) =>
    length < 15
      ? []
      : [...new Array(Math.floor((length - 15) / 255)).fill(255), (length - 15) % 255]
  const [first, rest] = [bytes.subarray(0, 40), bytes.subarray(40)]
  const packed = []
  const emit = (literals, match) => {
    packed.push((Math.min(literals.length, 15) << 4) | Math.min(match ?? 0, 15))
    packed.push(...more(literals.length), ...literals)
    if (match !== undefined) packed.push(1, 0, ...more(match))
  }
  let done = 0
  for (const run of rest
    .subarray(0, -12)
    .toString('latin1')
    .matchAll(/(.)\1{4,}/gs)) {
    emit(rest.subarray(done, run.index + 1), run[0].length - 5)
    done = run.index + run[0].length
  }
  emit(rest.subarray(done))
  const block = (method, stored, size) => {
    const header = Buffer.alloc(21)
    header.write('LZ4Block')
    header[8] = method
    header.writeUInt32LE(stored.length, 9)
    header.writeUInt32LE(size, 13)
    return [header, Buffer.from(stored)]
  }
  return Buffer.concat([
    ...block(0x16, first, first.length),
    ...block(0x26, packed, rest.length),
    ...block(0x16, [], 0),
  ])
}

const COMPRESSORS = { gzip: zlib.gzipSync, zlib: zlib.deflateSync, none: (bytes) => bytes, lz4 }

/** A chunk's `compression`, `isExternal` and `isCorrupt` say how it is stored. */
function writeRegions(folder, chunks) {
  fs.mkdirSync(folder, { recursive: true })
  const regions = Map.groupBy(chunks, ({ xPos, zPos }) => `r.${xPos >> 5}.${zPos >> 5}.mca`)
  for (const [name, members] of regions) {
    const parts = [Buffer.alloc(2 * SECTOR)]
    let sector = 2
    for (const { compression = 'zlib', isExternal, isCorrupt, ...value } of members) {
      const { xPos, zPos } = value
      let stored = COMPRESSORS[compression](toBytes(value))
      if (isCorrupt) stored.fill(7, 10)
      if (isExternal) {
        fs.writeFileSync(path.join(folder, `c.${xPos}.${zPos}.mcc`), stored)
        stored = Buffer.alloc(0)
      }
      const count = Math.ceil((stored.length + 5) / SECTOR)
      const record = Buffer.alloc(count * SECTOR)
      record.writeUInt32BE(stored.length + 1)
      record[4] = COMPRESSION[compression] + (isExternal ? 128 : 0)
      stored.copy(record, 5)
      parts[0].writeUInt32BE(sector * 256 + count, 4 * ((zPos & 31) * 32 + (xPos & 31)))
      parts.push(record)
      sector += count
    }
    fs.writeFileSync(path.join(folder, name), Buffer.concat(parts))
  }
}

/** `level` is the `Data` of level.dat, which is left out without it. */
function writeSave(folder, chunks, { level, dimension = '.' } = {}) {
  writeRegions(path.join(folder, dimension, 'region'), chunks)
  if (level) {
    const bytes = zlib.gzipSync(toBytes({ Data: { DataVersion: 4189, ...level } }))
    fs.writeFileSync(path.join(folder, 'level.dat'), bytes)
  }
  return folder
}

/** The chunks from `first` to `last`, in both directions. */
function area(first, last, options) {
  const side = last - first + 1
  return Array.from({ length: side * side }, (_, i) =>
    chunk(first + (i % side), first + Math.floor(i / side), options),
  )
}

/** A meadow with some other blocks, given by `x,y,z`. */
const meadowWith = (blocks) => (x, y, z) => blocks[`${x},${y},${z}`] ?? meadow(x, y)

if (require.main === module) {
  const [folder, side = 3] = process.argv.slice(2)
  const block = meadowWith({ '10,64,8': 'chest', '6,64,8': 'leaf_litter' })
  const Items = [{ Slot: 0, id: 'minecraft:diamond', count: 5 }]
  const plain = chunk(1, 1)
  const chunks = Array.from({ length: side * side }, (_, i) =>
    i > 0
      ? { ...plain, xPos: i % side, zPos: Math.floor(i / side) }
      : chunk(0, 0, { block, block_entities: [{ x: 10, y: 64, z: 8, Items }] }),
  )
  writeSave(folder, chunks, { level: { SpawnX: 8, SpawnY: 64, SpawnZ: 8 } })
}

module.exports = { area, chunk, meadow, meadowWith, writeSave }
