// Says yes to every resource pack, and fetches none. mineflayer's own answer has zeros for the
// pack's id, and Paper waits for the right one.

const [ACCEPTED, DOWNLOADED, LOADED] = [3, 4, 0]

/** @param {Client} client */
function acceptResourcePacks(client) {
  /** @param {number[]} results */
  const answerWith = (results) => (/** @type {{uuid?: string}} */ pack) => {
    for (const result of results) client.write('resource_pack_receive', { ...pack, result })
  }
  // Packs have ids, and a step for the download, from 1.20.3.
  client.on('add_resource_pack', answerWith([ACCEPTED, DOWNLOADED, LOADED]))
  client.on('resource_pack_send', answerWith([ACCEPTED, LOADED]))
}

module.exports = { acceptResourcePacks }
