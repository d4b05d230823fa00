// One connection to the server, from the login to its end.
require('../time/library-timers')
const { flushCompileCache } = require('node:module')
const mineflayer = require('mineflayer')
const { CallError } = require('../rpc/calls')
const { Chat } = require('./chat')
const { keepCookies } = require('./cookies')
const { Danger } = require('../sensing/danger')
const { Drops } = require('../sensing/drops')
const { Mobs } = require('../sensing/mobs')
const { Needs } = require('../sensing/needs')
const { noteWeapon } = require('../interaction/attack')
const { lightenPhysics } = require('../navigation/physics')
const { correctProtocol } = require('./protocol-fixes')
const { correctRegistry } = require('../registry')
const { acceptResourcePacks } = require('./resource-packs')
const { followServerSwitches } = require('./server-switch')
const { omitChatChecksums } = require('./signed-chat')
const { publishState } = require('../sensing/state')
const { Chunks } = require('../sensing/terrain')
const { plainText } = require('./text')
const { reportUnreadable } = require('./unreadable-packets')
const { withSameProtocol } = require('./versions')
const { Vitals } = require('../sensing/vitals')
const { dozeWhileIdle } = require('../time/dozing')
const { followSpeed } = require('../time/speed')
const { TickChannel } = require('../time/tick-channel')
const { Turns } = require('../time/turns')
const { Windows } = require('../interaction/windows')

const LOGIN_MS = 30_000
const SIGN_IN_MS = 900_000

class Session {
  /** Set by `connect`. @type {Bot} */
  bot = /** @type {any} */ (undefined)
  /** False again while a proxy moves the bot to another server. */
  joined = false
  /** What the worker has told us about this version's mobs and items. */
  knownNames = { hostile: new Set(), living: new Set(), foods: new Set() }
  /** @type {Wire.UnreadablePacket[]} */
  unreadable = []
  channel = new TickChannel(this)
  turns = new Turns(this)
  chat = new Chat(this)
  danger = new Danger(this)
  needs = new Needs(this)
  mobs = new Mobs(this)
  drops = new Drops(this)
  chunks = new Chunks(this)
  vitals = new Vitals(this)
  windows = new Windows(this)
  #ending = new AbortController()
  /** Aborted when the session ends. */
  over = this.#ending.signal
  /** @type {NodeJS.Timeout | undefined} */
  #loginTimer

  /**
   * @param {Wire.Login} login
   * @param {import('../rpc/calls').RunningCalls} calls
   * @param {import('../rpc/events').Events} events
   */
  constructor(login, calls, events) {
    this.login = login
    this.calls = calls
    this.events = events
  }

  /** Ends in a `joined` or a `left` event. */
  connect() {
    const { host, port, username, auth, version, viewDistance, profilesFolder } = this.login
    this.#allowForLogin(auth === 'microsoft' ? 2 * LOGIN_MS : LOGIN_MS)
    // The library writes its tokens with the default mode.
    if (auth === 'microsoft') process.umask(0o077)
    try {
      this.bot = mineflayer.createBot({
        ...{ host, port, username, auth, viewDistance, profilesFolder },
        version: version ? withSameProtocol(version) : undefined,
        // For the question about the server's version, which would stay open for two minutes.
        closeTimeout: LOGIN_MS,
        hideErrors: true,
        logErrors: false,
        defaultChatPatterns: false,
        plugins: { resource_pack: false },
        onMsaCode: ({ user_code, verification_uri }) => {
          this.#allowForLogin(SIGN_IN_MS)
          this.events.add('sign_in', { url: verification_uri, code: user_code })
        },
      })
    } catch (error) {
      this.end(/** @type {Error} */ (error).message)
      return
    }
    this.#listen(this.bot)
  }

  /** @param {Bot} bot */
  #listen(bot) {
    reportUnreadable(this)
    acceptResourcePacks(bot._client)
    keepCookies(bot._client)
    omitChatChecksums(bot._client)
    bot.once('inject_allowed', () => {
      correctRegistry(bot.registry)
      followServerSwitches(bot, () => this.#switchServers())
      correctProtocol(bot)
      this.channel.listen()
      followSpeed(this)
      bot.once('login', () => lightenPhysics(bot))
      const parts = [this.chat, this.danger, this.drops, this.chunks, this.vitals, this.windows]
      for (const part of [...parts, this.mobs]) part.listen()
      bot.on('physicsTick', () => noteWeapon(bot))
    })
    bot.on('spawn', () => {
      if (this.over.aborted || this.joined) return
      clearTimeout(this.#loginTimer)
      this.joined = true
      this.events.add('joined', { username: bot.username })
    })
    bot.once('spawn', () => {
      publishState(this)
      dozeWhileIdle(this)
      flushCompileCache?.()
    })
    // Never followed: the bot would take its sign-in to a host that the user did not name.
    bot._client.on('transfer', ({ host, port }) =>
      this.end(
        `The server tried to transfer the bot to ${host.slice(0, 255)}:${port}. ` +
          'Transfers are not followed. To play there, set server.address to it.',
      ),
    )
    // On the client, because a refusal can come before mineflayer's own plugins listen.
    for (const packet of ['disconnect', 'kick_disconnect']) {
      bot._client.on(packet, ({ reason }) =>
        this.end(`The server said: ${plainText(bot, reason)}`, JSON.stringify(reason)),
      )
    }
    // A refused login may give an error and no end.
    bot.on('error', (error) => {
      if (this.joined && !error.code) console.error(error)
      else this.end(error.message || String(error.code))
    })
    bot.on('end', (why) => this.end(`The connection ended (${why}).`))
  }

  /** Ends the running job. Another `joined` event follows, or a `left`. */
  #switchServers() {
    if (!this.joined) return
    const reason = 'A proxy is moving the bot to another server.'
    this.joined = false
    this.#allowForLogin(LOGIN_MS)
    this.calls.stop(new CallError('DISCONNECTED', reason))
    this.events.add('switching', { reason })
  }

  /** @param {number} ms */
  #allowForLogin(ms) {
    clearTimeout(this.#loginTimer)
    this.#loginTimer = setTimeout(() => this.end('The server did not answer the login.'), ms)
  }

  /**
   * @param {string} reason
   * @param {string} [raw] the server's message before translation
   */
  end(reason, raw = '') {
    if (this.over.aborted) return
    const stop = new CallError('DISCONNECTED', reason)
    this.#ending.abort(stop)
    this.joined = false
    clearTimeout(this.#loginTimer)
    this.calls.stop(stop)
    this.events.add('left', { reason, raw })
    this.bot?._client.end(reason)
  }
}

exports.Session = Session
