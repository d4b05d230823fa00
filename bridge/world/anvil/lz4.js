// Chunks of a server with region-file-compression=lz4. The framing is lz4-java's own, which no
// library for Node reads.

const MAGIC = 'LZ4Block'
/** The magic, the method, and then the stored length, the full length and a checksum. */
const HEADER_BYTES = 21
const UNCOMPRESSED = 0x10
const MIN_MATCH = 4

/** @param {Buffer} input @param {number} size @returns {Buffer} */
function decompressBlock(input, size) {
  const output = Buffer.alloc(size)
  let [read, written] = [0, 0]
  /** A length of 15 goes on in further bytes. @param {number} start */
  function readLength(start) {
    let length = start
    for (let more = start === 15; more; more = input[read++] === 255) length += input[read]
    return length
  }
  while (read < input.length) {
    const token = input[read++]
    const literals = readLength(token >> 4)
    input.copy(output, written, read, read + literals)
    read += literals
    written += literals
    if (read >= input.length) break
    const distance = input.readUInt16LE(read)
    read += 2
    const end = written + readLength(token & 15) + MIN_MATCH
    if (distance === 0 || distance > written || !(end <= size)) throw new Error('bad LZ4 data')
    // Byte by byte, since a match may overlap what it writes.
    for (; written < end; written++) output[written] = output[written - distance]
  }
  if (written !== size) throw new Error('bad LZ4 data')
  return output
}

/** @param {Buffer} bytes @param {number} maxBytes */
function decompressLz4(bytes, maxBytes) {
  const blocks = []
  for (let at = 0, total = 0; at < bytes.length; ) {
    if (bytes.toString('latin1', at, at + MAGIC.length) !== MAGIC) throw new Error('bad LZ4 data')
    const [stored, size] = [bytes.readUInt32LE(at + 9), bytes.readUInt32LE(at + 13)]
    if (size === 0) break
    total += size
    if (total > maxBytes) throw new Error('bad LZ4 data')
    const block = bytes.subarray(at + HEADER_BYTES, at + HEADER_BYTES + stored)
    blocks.push((bytes[at + 8] & 0xf0) === UNCOMPRESSED ? block : decompressBlock(block, size))
    at += HEADER_BYTES + stored
  }
  return Buffer.concat(blocks)
}

module.exports = { decompressLz4 }
