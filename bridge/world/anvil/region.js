// Region files hold 32 by 32 chunks: a table of where each one is, then the chunks, in 4 KiB
// sectors. They are only ever opened for reading.
const fs = require('node:fs')
const path = require('node:path')
const zlib = require('node:zlib')
const nbt = require('prismarine-nbt')
const { decompressLz4 } = require('./lz4')

const SECTOR = 4096
const HEADER_SECTORS = 2
const REGION_NAME = /^r\.(-?\d+)\.(-?\d+)\.mca$/
/** Added to the compression type of a chunk that is too large, and has a file of its own. */
const EXTERNAL = 128
const MAX_CHUNK_BYTES = 64 * 2 ** 20
const CUT_SHORT = 'the file is cut short, or its table of chunks is overwritten'

/** @type {Record<number, (bytes: Buffer) => Buffer>} */
const DECOMPRESSORS = {
  1: (bytes) => zlib.gunzipSync(bytes, { maxOutputLength: MAX_CHUNK_BYTES }),
  2: (bytes) => zlib.inflateSync(bytes, { maxOutputLength: MAX_CHUNK_BYTES }),
  3: (bytes) => bytes,
  4: (bytes) => decompressLz4(bytes, MAX_CHUNK_BYTES),
}

/** @param {Coordinates} chunk @returns {Coordinates} */
const regionOf = ({ x, z }) => ({ x: x >> 5, z: z >> 5 })

/** @param {string} folder @param {Coordinates} region */
const regionFile = (folder, { x, z }) => path.join(folder, `r.${x}.${z}.mca`)

/** @param {string} file @param {number} position @param {number} length @returns {Buffer} shorter at the file's end */
function readBytes(file, position, length) {
  const descriptor = fs.openSync(file, 'r')
  try {
    const bytes = Buffer.allocUnsafe(length)
    return bytes.subarray(0, fs.readSync(descriptor, bytes, 0, length, position))
  } finally {
    fs.closeSync(descriptor)
  }
}

/** @param {string} file */
const sizeOf = (file) => fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0

/** @param {string} file @returns {Buffer | null} null for a region that is missing or empty */
function readTable(file) {
  if (sizeOf(file) === 0) {
    if (!fs.existsSync(path.dirname(file))) throw new Error('the save has been moved or deleted')
    return null
  }
  const table = readBytes(file, 0, SECTOR)
  if (table.length < SECTOR) throw new Error(CUT_SHORT)
  return table
}

/** @param {string} folder @returns {Coordinates[]} */
function listRegions(folder) {
  return fs.readdirSync(folder).flatMap((name) => {
    const found = REGION_NAME.exec(name)
    return found ? { x: Number(found[1]), z: Number(found[2]) } : []
  })
}

/**
 * The chunks that a region's table lists, finished or not. `lost` ones lie outside the file.
 * @param {string} folder @param {Coordinates} region
 * @returns {(Coordinates & {lost: boolean})[]}
 */
function listChunks(folder, region) {
  const file = regionFile(folder, region)
  const [table, size] = [readTable(file), sizeOf(file)]
  const chunks = []
  for (let i = 0; table && i < 1024; i++) {
    const entry = table.readUInt32BE(i * 4)
    const lost = entry >>> 8 < HEADER_SECTORS || (entry >>> 8) * SECTOR >= size
    if (entry) chunks.push({ x: region.x * 32 + (i & 31), z: region.z * 32 + (i >> 5), lost })
  }
  return chunks
}

/**
 * Throws if the chunk is damaged.
 * @param {string} folder @param {Coordinates} chunk
 * @returns {any} the chunk's NBT as plain values, or null if the save has no such chunk
 */
function readChunk(folder, chunk) {
  const file = regionFile(folder, regionOf(chunk))
  const entry = readTable(file)?.readUInt32BE(((chunk.z & 31) * 32 + (chunk.x & 31)) * 4)
  if (!entry) return null
  const start = (entry >>> 8) * SECTOR
  const head = readBytes(file, start, 5)
  if (head.length < 5 || start < HEADER_SECTORS * SECTOR) throw new Error(CUT_SHORT)
  // The chunk's own length counts, since Spigot lets it exceed the 255 sectors of the table.
  const [length, compression] = [head.readUInt32BE(0) - 1, head[4] & ~EXTERNAL]
  const decompress = DECOMPRESSORS[compression]
  if (!decompress || length < 0 || length > MAX_CHUNK_BYTES) {
    throw new Error("a chunk is overwritten, or compressed in a way that is not the game's")
  }
  const stored =
    head[4] & EXTERNAL
      ? fs.readFileSync(path.join(folder, `c.${chunk.x}.${chunk.z}.mcc`))
      : readBytes(file, start + 5, length)
  if (stored.length < length) throw new Error(CUT_SHORT)
  try {
    return nbt.simplify(nbt.parseUncompressed(decompress(stored)))
  } catch (cause) {
    throw new Error("a chunk's data is corrupt", { cause })
  }
}

module.exports = { CUT_SHORT, regionOf, regionFile, sizeOf, listRegions, listChunks, readChunk }
