// Packets are framed here rather than by each client's stream, so that a broadcast or a chunk is
// serialised and compressed once, and a malformed one throws where it was made.
const zlib = require('node:zlib')
const { createSerializer, states } = require('minecraft-protocol')
const { VERSION } = require('../data/registry')

/** minecraft-protocol agrees on this threshold during login. */
const COMPRESS_FROM_BYTES = 256

const serializer = createSerializer({
  state: states.PLAY,
  isServer: true,
  version: VERSION,
  customPackets: undefined,
})

/** @param {number} value @returns {number[]} */
const varint = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...varint(value >>> 7)])

/** @param {string} name @param {object} params @returns {Buffer} */
function frame(name, params) {
  let packet
  try {
    packet = serializer.createPacketBuffer({ name, params })
  } catch (cause) {
    throw new Error(`cannot serialise ${name}: ${cause}`, { cause })
  }
  const small = packet.length < COMPRESS_FROM_BYTES
  const size = varint(small ? 0 : packet.length)
  const body = small ? packet : zlib.deflateSync(packet, { level: 1 })
  return Buffer.concat([Buffer.from([...varint(size.length + body.length), ...size]), body])
}

module.exports = { frame, varint }
