// One connection to the server, from the login to its end.
const { flushCompileCache } = require('node:module')
const mineflayer = require('mineflayer')
const { Stop } = require('./calls')
const { Chat } = require('./chat')
const { Danger } = require('./danger')
const { Drops } = require('./drops')
const { lightenPhysics } = require('./physics')
const { correctRegistry } = require('./registry')
const { publishState } = require('./state')
const { Land } = require('./terrain')
const { plainText } = require('./text')
const { reportUnreadable } = require('./unreadable')
const { withSameProtocol } = require('./versions')
const { Vitals } = require('./vitals')
const { Windows } = require('./windows')

/**
 * @typedef {any} Bot mineflayer's declarations lack the packets and fields that are used here
 * @typedef {[number, number, number]} Triple
 * @typedef {object} Login
 * @property {string} host
 * @property {number} port
 * @property {string} username
 * @property {'offline' | 'microsoft'} auth
 * @property {string | null} version
 * @property {number} viewDistance
 * @property {string} profilesFolder
 * @typedef {{hostile: Set<string>, living: Set<string>, foods: Set<string>}} Lore
 */

const LOGIN_MS = 30_000
const SIGN_IN_MS = 900_000

class Session {
  /** @type {Bot} */
  bot
  joined = false
  /** What the worker has told us about this version's mobs and items. @type {Lore} */
  lore = { hostile: new Set(), living: new Set(), foods: new Set() }
  /** @type {import('./unreadable').Unreadable[]} */
  unreadable = []
  chat = new Chat(this)
  danger = new Danger(this)
  drops = new Drops(this)
  land = new Land(this)
  vitals = new Vitals(this)
  windows = new Windows(this)
  #ending = new AbortController()
  /** Aborted when the session ends. */
  over = this.#ending.signal
  /** @type {NodeJS.Timeout | undefined} */
  #loginTimer

  /**
   * @param {Login} login
   * @param {import('./calls').Calls} calls
   * @param {import('./events').Events} events
   */
  constructor(login, calls, events) {
    this.login = login
    this.calls = calls
    this.events = events
  }

  /** Ends in a `joined` or a `left` event. */
  connect() {
    this.#allowForLogin(this.login.auth === 'microsoft' ? 2 * LOGIN_MS : LOGIN_MS)
    try {
      this.bot = mineflayer.createBot({
        ...this.login,
        version: this.login.version ? withSameProtocol(this.login.version) : undefined,
        // For the question about the server's version, which would stay open for two minutes.
        closeTimeout: LOGIN_MS,
        hideErrors: true,
        logErrors: false,
        defaultChatPatterns: false,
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
    bot.once('inject_allowed', () => {
      correctRegistry(bot.registry)
      bot.once('login', () => lightenPhysics(bot))
      const parts = [this.chat, this.danger, this.drops, this.land, this.vitals, this.windows]
      for (const part of parts) part.listen()
    })
    bot.once('spawn', () => {
      if (this.over.aborted) return
      clearTimeout(this.#loginTimer)
      this.joined = true
      publishState(this)
      flushCompileCache?.()
      this.events.add('joined', { username: bot.username })
    })
    bot.on('resourcePack', () => bot.acceptResourcePack())
    // On the client, because a refusal can come before mineflayer's own plugins listen.
    for (const packet of ['disconnect', 'kick_disconnect']) {
      bot._client.on(packet, (/** @type {{reason: unknown}} */ { reason }) =>
        this.end(`The server said: ${plainText(bot, reason)}`, JSON.stringify(reason)),
      )
    }
    // A refused login may give an error and no end.
    bot.on('error', (/** @type {NodeJS.ErrnoException} */ error) => {
      if (this.joined && !error.code) console.error(error)
      else this.end(error.message || String(error.code))
    })
    bot.on('end', (/** @type {string} */ why) => this.end(`The connection ended (${why}).`))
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
    const stop = new Stop('DISCONNECTED', reason)
    this.#ending.abort(stop)
    this.joined = false
    clearTimeout(this.#loginTimer)
    this.calls.stop(stop)
    this.events.add('left', { reason, raw })
    this.bot?._client.end(reason)
  }
}

exports.Session = Session
