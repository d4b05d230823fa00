// A proxy moves the bot to another server over the same connection. From 1.20.2 it sends the
// client back to the configuration state first. In every version a new `login` follows.
const { restartChatSession } = require('./signed-chat')

/**
 * @param {Bot} bot
 * @param {() => void} onSwitch called when the old server is gone. A `spawn` ends the switch.
 */
function followServerSwitches(bot, onSwitch) {
  const client = bot._client
  const configuration = bot.registry.protocol.configuration?.toServer.types.packet
  const names = configuration?.[1][0].type[1].mappings ?? {}
  const allowedBetween = new Set(['configuration_acknowledged', ...Object.values(names)])
  let isBetween = false
  let logins = 0

  // Dropped for good, since a click or a move that was meant for one server is wrong on the next.
  const write = client.write.bind(client)
  client.write = (name, fields) => {
    if (!isBetween || allowedBetween.has(name)) write(name, fields)
  }

  function leave() {
    isBetween = true
    // mineflayer then takes the next health for a respawn, and sends `player_loaded`.
    bot.isAlive = false
    bot.emit('respawn')
    bot.clearControlStates()
    onSwitch()
  }

  client.on('start_configuration', leave)
  client.prependListener('login', () => {
    const isAgain = ++logins > 1
    if (isAgain && !isBetween) leave()
    isBetween = false
    if (isAgain) restartChatSession(client)
  })
}

module.exports = { followServerSwitches }
