// The configuration state: after the login, and again whenever a proxy would switch servers.

const { REGISTRIES } = require('../data/registry')
const { plain, toNbt, translate } = require('../data/text')
const log = require('../log')
const { offerResourcePack } = require('../rules/paper/resource-pack')

/**
 * A packet of play means nothing in this state, and gets the kick that the game's decoder gives.
 * @param {any} client
 */
function kickForUnreadable(client) {
  const { deserializer } = client
  const parse = deserializer.parsePacketBuffer.bind(deserializer)
  deserializer.parsePacketBuffer = (/** @type {Buffer} */ bytes) => {
    try {
      const packet = parse(bytes)
      if (packet.metadata.size === bytes.length && typeof packet.data.name === 'string')
        return packet
    } catch {}
    const reason = translate('disconnect.packetError')
    log.info(`${client.username} sent a packet that does not belong to configuration`)
    client.write('disconnect', { reason: toNbt(reason) })
    client.end(plain(reason))
    // With this kind of error, the parser only skips the packet.
    throw Object.assign(new Error('unreadable'), { partialReadError: true })
  }
}

/**
 * @param {Game} game @param {any} client @param {number} waitMs before the server says anything
 * @param {() => void} play called once the client is in the play state
 */
function configure(game, client, waitMs, play) {
  client.state = 'configuration'
  kickForUnreadable(client)
  function finish() {
    client.once('finish_configuration', () => {
      client.state = 'play'
      play()
    })
    client.write('finish_configuration', {})
  }
  setTimeout(() => {
    for (const registry of Object.values(REGISTRIES)) client.write('registry_data', registry)
    if (game.settings.rules === 'paper') offerResourcePack(client, finish)
    else finish()
  }, waitMs)
}

module.exports = { configure }
