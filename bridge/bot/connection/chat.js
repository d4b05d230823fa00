// Hears the chat, and speaks at a pace that the server accepts.
const { EventEmitter } = require('node:events')
const { parseChatLine, playerIn, wordsOf } = require('./chat-formats')
const { plainText } = require('./text')
const { pause, watch } = require('../waiting')
const { clock } = require('../time/clock')

// The server adds 20 for each line, takes 20 off each second, and kicks above 200.
// Ours drains slower and stops lower, because a lagging server drains slower too.
const LINE_WEIGHT = 20
const DRAIN_PER_MS = 0.016
const MOST_WEIGHT = 120
const ECHO_MS = 5000
const ROUTINE = /multiplayer\.player\.|chat\.type\.admin/
/** Such as "Kicked alice: bye", which looks like a line of alice's. */
const COMMAND_FEEDBACK = /translate[\\": ]+commands\./

class Chat extends EventEmitter {
  #weight = 0
  #weighedAt = 0

  /** @param {Session} session */
  constructor(session) {
    super()
    this.session = session
  }

  listen() {
    const { bot, events } = this.session
    bot._client.on('playerChat', (chat) => {
      const player = Object.values(bot.players).find(({ uuid }) => uuid === chat.sender)
      const players = this.#players()
      const label = plainText(bot, chat.senderName ?? 'unknown')
      const from = playerIn(label, players) === bot.username ? bot.username : label
      const text = chat.plainMessage ?? plainText(bot, chat.formattedMessage)
      const parsed = chat.senderName ? undefined : parseChatLine(text, players)
      if (parsed && !player) return this.#hear(parsed)
      this.#hear({ from: player?.username ?? from, text: (parsed?.text ?? text).toWellFormed() })
    })
    bot._client.on('systemChat', ({ positionId, formattedMessage }) => {
      const source = JSON.stringify(formattedMessage)
      if (positionId === 2 || ROUTINE.test(source)) return
      const text = plainText(bot, formattedMessage)
      // Before 1.19, and on servers with chat plugins, players' lines arrive like this.
      const said = !COMMAND_FEEDBACK.test(source) && parseChatLine(text, this.#players())
      if (said) return this.#hear(said)
      // The answer to a command of ours is no news for the memory.
      if (this.emit('reply', text)) return
      if (text.trim()) events.add('notice', { text })
    })
  }

  /** User names, by themselves and by the nicknames in the player list. */
  #players() {
    const { players, username } = this.session.bot
    /** @type {Map<string, string>} */
    const names = new Map()
    for (const player of Object.values(players)) {
      const words = wordsOf(String(player.displayName ?? ''))
      if (words.length === 1) names.set(words[0], player.username)
    }
    for (const name of [username, ...Object.keys(players)]) names.set(name, name)
    return names
  }

  /** @param {{from: string, text: string, guessedFrom?: string}} line */
  #hear({ from, text, guessedFrom }) {
    const { bot, events } = this.session
    const own = this.#players().get(from) === bot.username
    if (own) this.emit('line', text)
    if (guessedFrom) this.emit('reformatted', from, text)
    const speaker = own ? bot.username : from
    events.add('chat', { speaker, text, own, guessed_from: guessedFrom ?? null })
  }

  /**
   * Resolves with whether the line came back as the bot's own. A refusal may quote it too.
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
    this.#weighedAt = clock.now()
    this.session.bot.chat(line)
  }

  #drained() {
    return Math.max(0, this.#weight - (clock.now() - this.#weighedAt) * DRAIN_PER_MS)
  }
}

exports.Chat = Chat
