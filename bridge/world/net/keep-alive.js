// minecraft-protocol's own would go on through a change of state, where its packet id means another.

const { translate } = require('../data/text')
const { frame } = require('./frames')

const ASK_EVERY_MS = 4000
const TIMEOUT_MS = 30_000

/** @param {any} client @param {Connection} connection @returns {() => void} stops it */
function keepAlive(client, connection) {
  const ask = () => connection.write(frame('keep_alive', { keepAliveId: BigInt(Date.now()) }))
  const asking = setInterval(ask, ASK_EVERY_MS)
  const timeout = setTimeout(() => connection.kick(translate('disconnect.timeout')), TIMEOUT_MS)
  const onAnswer = () => timeout.refresh()
  client.on('keep_alive', onAnswer)
  return () => {
    clearInterval(asking)
    clearTimeout(timeout)
    client.off('keep_alive', onAnswer)
  }
}

module.exports = { keepAlive }
