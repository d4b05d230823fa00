// Corrects minecraft-protocol's signed chat.
const { randomUUID } = require('node:crypto')

const WITH_CHECKSUM = ['chat_message', 'chat_command_signed']

/**
 * From 1.21.5 a line carries a checksum of the last 20 signatures. The library takes them in the
 * wrong order once there have been more, and the server kicks. With 0, the server does not check.
 * @param {Client} client
 */
function omitChatChecksums(client) {
  const write = client.write.bind(client)
  client.write = (name, fields) =>
    write(name, WITH_CHECKSUM.includes(name) ? { ...fields, checksum: 0 } : fields)
}

/** A new server knows neither the lines that were seen nor the bot's key. @param {Client} client */
function restartChatSession(client) {
  for (const list of ['_lastSeenMessages', '_signatureCache']) {
    if (client[list]) client[list] = new client[list].constructor()
  }
  if (!client._session) return
  client._session = { index: 0, uuid: randomUUID() }
  const { expiresOn, public: key, signatureV2 } = client.profileKeys
  client.write('chat_session_update', {
    sessionUUID: client._session.uuid,
    expireTime: BigInt(expiresOn.getTime()),
    publicKey: key.export({ type: 'spki', format: 'der' }),
    signature: signatureV2,
  })
}

module.exports = { omitChatChecksums, restartChatSession }
