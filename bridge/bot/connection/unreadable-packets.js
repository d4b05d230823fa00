// Notes the packets that the libraries cannot read. They would drop them without a word.

const MOST_BYTES = 256
const MOST_KINDS = 100
/** Before these, bytes that make no sense mean that this is no game server. */
const STATES_THAT_GO_ON = ['configuration', 'play']

/** @param {any} protocol @param {string} state @param {number} id @returns {string | null} */
function packetName(protocol, state, id) {
  const names = protocol?.[state]?.toClient.types.packet[1][0].type[1].mappings ?? {}
  return Object.entries(names).find(([key]) => Number(key) === id)?.[1] ?? null
}

/** @param {Buffer} packet */
const idOf = ([low = 0, high = 0]) => (low < 128 ? low : (low & 127) | (high << 7))

/** @param {Session} session */
function reportUnreadable(session) {
  const { bot, events, unreadable } = session
  /**
   * @param {string} state @param {Buffer} packet @param {string} error @param {boolean} dropped
   * @returns {boolean} whether it is of a new kind
   */
  function note(state, packet, error, dropped) {
    const id = idOf(packet)
    const known = unreadable.find(
      (kind) => kind.state === state && kind.id === id && kind.dropped === dropped,
    )
    if (known) known.count++
    if (known || unreadable.length >= MOST_KINDS) return false
    const name = packetName(bot.registry?.protocol, state, id)
    const kind = { state, id, name, error: error.slice(0, 300), dropped, length: packet.length }
    unreadable.push({ ...kind, bytes: packet.toString('hex', 0, MOST_BYTES), count: 1 })
    events.add('unreadable', kind)
    return true
  }

  // A misread packet can also make a listener throw, which would end the process each time it came.
  const emit = bot._client.emit.bind(bot._client)
  let latest = Buffer.alloc(0)
  bot._client.emit = (/** @type {string} */ event, /** @type {any[]} */ ...values) => {
    if (event === 'packet') latest = values[2]
    try {
      return emit(event, ...values)
    } catch (error) {
      if (!session.joined || values[1]?.name !== event) throw error
      if (note('play', latest, String(error), true)) console.error(error)
    }
  }

  // Each state has a parser of its own.
  bot._client.on('state', (state) => {
    const { deserializer } = bot._client
    const parse = deserializer.parsePacketBuffer.bind(deserializer)
    deserializer.parsePacketBuffer = (/** @type {Buffer} */ packet) => {
      try {
        const parsed = parse(packet)
        if (!/^\D/.test(parsed.data.name ?? '')) throw new Error('The id is unknown')
        const left = packet.length - parsed.metadata.size
        if (left > 0) note(state, packet, `${left} bytes were left over`, false)
        return parsed
      } catch (cause) {
        const error = /** @type {Error} */ (cause)
        note(state, packet, error.message || error.name, true)
        if (!STATES_THAT_GO_ON.includes(state)) throw error
        // The parser skips a packet for this kind of error, and stops for good after any other.
        throw Object.assign(error, { partialReadError: true })
      }
    }
  })
}

module.exports = { reportUnreadable }
