// Region files hold 32 by 32 chunks: a table of where each one is, then the chunks, in 4 KiB sectors.
const fs = require('node:fs')
const path = require('node:path')
const zlib = require('node:zlib')
const nbt = require('prismarine-nbt')

const SECTOR = 4096
const REGION_NAME = /^r\.(-?\d+)\.(-?\d+)\.mca$/
/** Added to the compression type of a chunk that is too large, and has a file of its own. */
const EXTERNAL = 128
const MAX_CHUNK_BYTES = 64 * 2 ** 20

/** @type {Record<number, (bytes: Buffer) => Buffer>} */
const DECOMPRESSORS = {
  1: (bytes) => zlib.gunzipSync(bytes, { maxOutputLength: MAX_CHUNK_BYTES }),
  2: (bytes) => zlib.inflateSync(bytes, { maxOutputLength: MAX_CHUNK_BYTES }),
  3: (bytes) => bytes,
}

/** @param {string} folder @param {number} chunkX @param {number} chunkZ */
const regionFile = (folder, chunkX, chunkZ) =>
  path.join(folder, `r.${chunkX >> 5}.${chunkZ >> 5}.mca`)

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

/** @param {string} file @returns {Buffer | null} null for a region with nothing in it */
function readTable(file) {
  if (!fs.existsSync(file)) return null
  const table = readBytes(file, 0, SECTOR)
  if (table.length === 0) return null
  if (table.length < SECTOR) throw new Error('the file is cut short')
  return table
}

/** @param {string} folder @returns {{x: number, z: number}[]} in regions */
function listRegions(folder) {
  return fs.readdirSync(folder).flatMap((name) => {
    const found = REGION_NAME.exec(name)
    return found ? { x: Number(found[1]), z: Number(found[2]) } : []
  })
}

/** The chunks that a region's table lists, finished or not. @param {string} folder @param {{x: number, z: number}} region */
function listChunks(folder, { x, z }) {
  const table = readTable(regionFile(folder, x * 32, z * 32))
  const chunks = []
  for (let i = 0; table && i < 1024; i++) {
    if (table.readUInt32BE(i * 4)) chunks.push({ x: x * 32 + (i & 31), z: z * 32 + (i >> 5) })
  }
  return chunks
}

/**
 * Throws if the chunk is damaged.
 * @param {string} folder @param {number} chunkX @param {number} chunkZ
 * @returns {any} the chunk's NBT as plain values, or null if the save has no such chunk
 */
function readChunk(folder, chunkX, chunkZ) {
  const file = regionFile(folder, chunkX, chunkZ)
  const entry = readTable(file)?.readUInt32BE(((chunkZ & 31) * 32 + (chunkX & 31)) * 4)
  if (!entry) return null
  const record = readBytes(file, (entry >>> 8) * SECTOR, (entry & 255) * SECTOR)
  if (record.length < 5 || record.length < 4 + record.readUInt32BE(0)) {
    throw new Error('its data is cut short')
  }
  const compression = record[4] & ~EXTERNAL
  const decompress = DECOMPRESSORS[compression]
  if (!decompress) throw new Error(`its compression type, ${compression}, is unknown`)
  const stored =
    record[4] & EXTERNAL
      ? fs.readFileSync(path.join(folder, `c.${chunkX}.${chunkZ}.mcc`))
      : record.subarray(5, 4 + record.readUInt32BE(0))
  return nbt.simplify(nbt.parseUncompressed(decompress(stored)))
}

module.exports = { regionFile, listRegions, listChunks, readChunk }
