const { createServer } = require('minecraft-protocol')
const { VERSION, data } = require('../data/registry')
const { plain, translate } = require('../data/text')
const log = require('../log')
const { connectionThrottle } = require('../rules/connection-throttle')
const { configure } = require('./configuration')
const { Connection } = require('./connection')
const { keepAlive } = require('./keep-alive')
const { addLatency } = require('./latency')
const { listening } = require('./listening')
const { join, leave } = require('./presence')

const MAX_PLAYERS = 100

/** @param {World} world @returns {Promise<number>} the port */
function listenForPlayers(world) {
  const { host, port, connectionThrottleMs, latencyMs } = world.game.settings
  /** @type {any} */
  const server = createServer({
    host,
    port,
    version: VERSION,
    'online-mode': false,
    motd: 'minefleet practice world',
    maxPlayers: MAX_PLAYERS,
    hideErrors: true,
    keepAlive: false,
    errorHandler: dropClient,
  })
  addLatency(server.socketServer, latencyMs)
  const throttle = connectionThrottle(connectionThrottleMs)
  // The socket server reports the same errors, and `listening` explains them.
  server.on('error', () => {})
  server.on('connection', (/** @type {any} */ client) => {
    screenLogin(
      client,
      (name) => throttle(client.socket.remoteAddress) ?? refusalOf(world.game, name),
    )
  })
  server.on('login', (/** @type {any} */ client) => {
    // The library's own configuration cannot wait for an answer.
    client.removeAllListeners('login_acknowledged')
    client.once('login_acknowledged', () =>
      configure(world.game, client, 0, () => play(world, client)),
    )
  })
  return listening(server.socketServer, 'players', host, port)
}

/** @param {any} client @param {Error} error */
function dropClient(client, error) {
  if (error.message.startsWith('Serialization error')) log.fault('sending', error)
  else log.info(`dropped ${client.username ?? 'a client'}: ${error.message}`)
  client.socket.destroy()
}

/** @param {Game} game @param {string} name @returns {Text | null} */
function refusalOf(game, name) {
  if (!/^[!-~]{1,16}$/.test(name)) return 'Invalid characters in username'
  const ban = game.bans.get(name.toLowerCase())
  if (ban !== undefined) return translate('multiplayer.disconnect.banned.reason', ban)
  return game.players.size >= MAX_PLAYERS ? translate('multiplayer.disconnect.server_full') : null
}

/**
 * minecraft-protocol has no way to refuse a login, so its listeners are wrapped.
 * @param {any} client @param {(name: string) => Text | null} refusalFor
 */
function screenLogin(client, refusalFor) {
  /** @param {Text} reason */
  const refuse = (reason) => client.end(plain(reason), JSON.stringify(reason))
  const [greet] = client.listeners('set_protocol')
  const [admit] = client.listeners('login_start')
  client.removeAllListeners('set_protocol').removeAllListeners('login_start')
  client.once('set_protocol', (/** @type {any} */ packet) => {
    if (packet.nextState === 1 || packet.protocolVersion === data.version.version)
      return greet(packet)
    client.state = 'login'
    client.removeAllListeners('login_start')
    refuse(translate('multiplayer.disconnect.incompatible', VERSION))
  })
  client.once('login_start', (/** @type {any} */ packet) => {
    const refusal = refusalFor(packet.username)
    if (refusal) refuse(refusal)
    else admit(packet)
  })
}

/** @param {World} world @param {any} client */
function play(world, client) {
  const { game } = world
  const connection = new Connection(client.socket, client.username, client.uuid)
  const self = () => game.playerNamed(connection.name)
  /** @param {string} doing @param {() => void} work */
  const orKick = (doing, work) => {
    if (!log.guarded(doing, work)) connection.kick('Internal server error')
  }
  // Chat is unsigned here, so the library's check of acknowledgements could only kick wrongly.
  client.removeAllListeners('message_acknowledgement')
  const onEnd = () => connection.close('Disconnected')
  /** @param {any} packet @param {{name: string}} metadata */
  function onPacket(packet, { name }) {
    orKick('pacing', () => game.pacer.receive(connection, name, packet, () => apply(name, packet)))
  }
  /** @param {string} name @param {any} packet */
  function apply(name, packet) {
    for (const handle of game.packetHandlers.get(name) ?? []) {
      const player = connection.open && self()
      if (player) orKick(`handling ${name}`, () => handle(player, packet))
    }
  }
  client.on('end', onEnd).on('packet', onPacket)
  const stopKeepAlive = keepAlive(client, connection)
  self()?.connection.kick(translate('multiplayer.disconnect.duplicate_login'))
  connection.onReconfigure = (waitMs) => {
    client.once('configuration_acknowledged', () => {
      configure(game, client, waitMs, () => play(world, client))
    })
  }
  connection.onClose = (reason) => {
    client.off('end', onEnd).off('packet', onPacket)
    stopKeepAlive()
    game.pacer.remove(connection)
    const player = self()
    if (player) log.guarded('leaving', () => leave(game, player, reason))
  }
  orKick('joining', () => join(game, connection))
}

module.exports = { listenForPlayers }
