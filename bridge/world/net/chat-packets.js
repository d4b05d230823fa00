const { namesIn } = require('../data/registry')
const { toNbt } = require('../data/text')

const CHAT_TYPES = namesIn('chat_type')

/**
 * Sends a line as an offline server does: unsigned, and for the client to format by its kind.
 * @param {Pick<Source, 'game' | 'name' | 'entity'>} sender @param {string} kind @param {string} message
 * @param {Player[]} [audience] everyone by default @param {string} [recipient] named in a whisper's echo
 */
function sendChat({ game, name, entity }, kind, message, audience, recipient) {
  const type = { chatType: CHAT_TYPES.indexOf(kind) }
  const target = recipient && toNbt(recipient)
  if (entity?.type !== 'player') {
    const line = { message: toNbt(message), type, name: toNbt(name), target }
    return game.broadcast('profileless_chat', line, audience)
  }
  const packet = {
    senderUuid: entity.uuid,
    index: 0,
    plainMessage: message,
    timestamp: BigInt(Date.now()),
    salt: 0n,
    previousMessages: [],
    filterType: 0,
    type,
    networkName: toNbt(name),
    networkTargetName: target,
  }
  game.broadcast('player_chat', packet, audience)
}

module.exports = { sendChat }
