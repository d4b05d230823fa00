// From 1.21.7, Paper holds a client in configuration until it has answered for the server's own pack.
const { randomUUID } = require('node:crypto')

/** Nothing can be fetched from here. The pack is optional, so a person's client joins all the same. */
const PACK = { url: 'http://minefleet.invalid/pack.zip', hash: '', forced: false }
/** Accepted and downloaded. Every other result is the client's last word. */
const STILL_LOADING = [3, 4]

/** @param {any} client @param {() => void} answered */
function offerResourcePack(client, answered) {
  const id = randomUUID()
  /** @param {{uuid: string, result: number}} answer */
  function onAnswer({ uuid, result }) {
    if (uuid !== id || STILL_LOADING.includes(result)) return
    client.off('resource_pack_receive', onAnswer)
    answered()
  }
  client.on('resource_pack_receive', onAnswer)
  client.write('add_resource_pack', { uuid: id, ...PACK })
}

module.exports = { offerResourcePack }
