// The protocol's paletted containers. prismarine-chunk can write them too, but it takes one block
// at a time, which is several times slower on real terrain.
const { varint } = require('../net/frames')

/** @typedef {{minBits: number, maxBits: number, directBits: number}} Encoding above `maxBits` there is no palette */

/** For each value, one more than its place in the palette that is being built. */
const places = new Uint16Array(2 ** 16)

/** Packs from the low end of each long. @param {Uint16Array} values @param {number} bits */
function toLongs(values, bits) {
  const perLong = Math.floor(64 / bits)
  const longs = Buffer.allocUnsafe(Math.ceil(values.length / perLong) * 8)
  for (let first = 0, at = 0; first < values.length; first += perLong, at += 8) {
    let high = 0
    let low = 0
    for (let i = Math.min(first + perLong, values.length) - 1; i >= first; i--) {
      high = (high << bits) | (low >>> (32 - bits))
      low = (low << bits) | values[i]
    }
    longs.writeInt32BE(high, at)
    longs.writeInt32BE(low, at + 4)
  }
  return longs
}

/** @param {Uint16Array} values @param {Encoding} encoding @returns {Buffer} */
function encodePaletted(values, { minBits, maxBits, directBits }) {
  /** @type {number[]} */
  const palette = []
  const indices = new Uint16Array(values.length)
  for (let i = 0; i < values.length; i++) {
    places[values[i]] ||= palette.push(values[i])
    indices[i] = places[values[i]] - 1
  }
  for (const value of palette) places[value] = 0
  if (palette.length === 1) return Buffer.from([0, ...varint(palette[0]), 0])
  const bits = Math.max(minBits, 32 - Math.clz32(palette.length - 1))
  const isDirect = bits > maxBits
  const head = isDirect ? [directBits] : [bits, ...[palette.length, ...palette].flatMap(varint)]
  const longs = toLongs(isDirect ? values : indices, head[0])
  return Buffer.concat([Buffer.from([...head, ...varint(longs.length / 8)]), longs])
}

module.exports = { encodePaletted }
