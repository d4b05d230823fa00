// Hears the chat, and speaks at a pace that the server accepts.
const { EventEmitter } = require('node:events')
const { plainText } = require('./text')
const { pause, watch } = require('./waiting')

// The server adds 20 for each line, takes 20 off each second, and kicks above 200.
// Ours drains slower and stops lower, because a lagging server drains slower too.
const LINE_WEIGHT = 20
const DRAIN_PER_MS = 0.016
const MOST_WEIGHT = 120
const ECHO_MS = 5000
const ROUTINE = /multiplayer\.player\.|chat\.type\.admin/

class Chat extends EventEmitter {
  #weight = 0
  #weighedAt = 0

  /** @param {import('./session').Session} session */
  constructor(session) {
    super()
    this.session = session
  }

  listen() {
    const { bot, events } = this.session
    bot._client.on('playerChat', (/** @type {any} */ chat) => {
      const player = Object.values(bot.players).find(({ uuid }) => uuid === chat.sender)
      const from = player?.username ?? plainText(bot, chat.senderName ?? 'unknown')
      const text = chat.plainMessage ?? plainText(bot, chat.formattedMessage)
      const [, name, said] = chat.senderName ? [] : (/^<(\w+)> (.*)$/s.exec(text) ?? [])
      this.#hear(name ?? from, (said ?? text).toWellFormed())
    })
    bot._client.on('systemChat', (/** @type {any} */ { positionId, formattedMessage }) => {
      if (positionId === 2 || ROUTINE.test(JSON.stringify(formattedMessage))) return
      const text = plainText(bot, formattedMessage)
      // Before 1.19, and on servers with chat plugins, players' lines arrive like this.
      const [, from, said] = /^<(\w+)> (.*)$/s.exec(text) ?? []
      if (from) return this.#hear(from, said)
      // The answer to a command of ours is no news for the memory.
      if (this.emit('reply', text)) return
      this.emit('line', text)
      if (text.trim()) events.add('notice', { text })
    })
  }

  /**
   * @param {string} from
   * @param {string} text
   */
  #hear(from, text) {
    const own = from === this.session.bot.username
    if (own) this.emit('line', text)
    this.session.events.add('chat', { from, text, own })
  }

  /**
   * Resolves with whether the server sent the line back.
   * @param {string} line
   * @param {AbortSignal} signal
   */
  async say(line, signal) {
    if (/^\s*\/|[\n\r]/.test(line) || line.length > 256) throw new Error('Not one line of chat')
    await this.send(line, signal)
    const echoes = (/** @type {string} */ heard) => heard.includes(line) || undefined
    return (await watch(this, 'line', { ms: ECHO_MS, signal }, echoes)) ?? false
  }

  /**
   * @param {string} line
   * @param {AbortSignal} signal
   */
  async send(line, signal) {
    const excess = this.#drained() + LINE_WEIGHT - MOST_WEIGHT
    if (excess > 0) await pause(excess / DRAIN_PER_MS, signal)
    this.#weight = this.#drained() + LINE_WEIGHT
    this.#weighedAt = performance.now()
    this.session.bot.chat(line)
  }

  #drained() {
    return Math.max(0, this.#weight - (performance.now() - this.#weighedAt) * DRAIN_PER_MS)
  }
}

exports.Chat = Chat
