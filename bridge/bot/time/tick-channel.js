// Lets the practice world drive the game clock, and tells it when the bot is done with a step.
// No other server speaks on this channel. docs/explanation/game-time.md has the protocol.
const { clock } = require('./clock')

const CHANNEL = 'minefleet:tick'
/** The world speaks twice a second. After this long the clock runs by itself, so that jobs end. */
const SILENCE_MS = 5000
/** After these there is no further step. */
const LAST_PACKETS = new Set(['kick_disconnect', 'start_configuration'])

class TickChannel {
  /** @type {Wire.ClockReading['pacing']} */
  pacing = 'free'
  /** The world's own count of ticks, which its bots share. @type {Wire.WorldTime | null} */
  worldTime = null
  #step = { number: 0, lockstep: false }
  /** As far as the world knows. A step makes it so, and so does any packet in lockstep. */
  #isBusy = false
  #lastDone = ''
  /** The packets of a step that has not arrived whole. @type {[string, ...any[]][]} */
  #buffered = []
  /** @type {(event: string, ...values: any[]) => unknown} */
  #emit = () => {}
  /** @type {(name: string, fields: any) => void} */
  #write = () => {}
  /** @type {NodeJS.Timeout | undefined} */
  #silence
  /** @type {NodeJS.Immediate | undefined} */
  #soon
  #heardAt = 0

  /** @param {Session} session */
  constructor(session) {
    this.session = session
  }

  listen() {
    const { bot, over } = this.session
    const client = bot._client
    this.#emit = client.emit.bind(client)
    this.#write = client.write.bind(client)
    client.emit = (/** @type {string} */ event, /** @type {any[]} */ ...values) =>
      this.#receive(event, values)
    client.write = (name, fields) => {
      this.#isBusy ||= this.pacing === 'lockstep'
      if (this.#isBusy) this.answerSoon()
      this.#write(name, fields)
    }
    over.addEventListener('abort', () => this.#leave())
  }

  /** @param {string} event @param {any[]} values */
  #receive(event, values) {
    const [packet, metadata] = values
    const name = metadata?.state === 'play' && metadata.name
    if (name === 'custom_payload' && packet.channel === CHANNEL) {
      if (event === 'packet') this.#hear(JSON.parse(packet.data.toString()))
      return true
    }
    if (event === 'end' || LAST_PACKETS.has(name)) this.#leave()
    if (!name || name === 'keep_alive' || this.pacing !== 'lockstep')
      return this.#emit(event, ...values)
    // The worker must never see half of a step.
    if (!event.startsWith('raw')) this.#buffered.push([event, ...values])
    return true
  }

  /** @param {any} message */
  #hear(message) {
    if (this.session.over.aborted) return
    if (message.type === 'off') return this.#leave()
    this.#heardAt = performance.now()
    // After a stall of our own, timers run before waiting packets are read. Those go first.
    this.#silence ??= setTimeout(() => setImmediate(() => this.#leaveIfSilent()), SILENCE_MS)
    this.#silence.refresh()
    if (message.type === 'step') this.#step = message
    this.pacing = this.#step.lockstep ? 'lockstep' : 'paced'
    clock.set({ isDriven: true })
    if (message.type !== 'step') {
      // The world stops waiting for a bot that does not keep saying that it is busy.
      if (this.#isBusy) this.#say({ type: 'busy' })
      return this.answerSoon()
    }
    this.#isBusy = true
    this.answerSoon()
    this.worldTime = { timeline: message.timeline, ticks: message.time }
    this.#deliver()
    this.session.turns.stepped(message)
    if (message.tick) clock.tick()
    clock.emit('step')
  }

  #deliver() {
    for (const [event, ...values] of this.#buffered.splice(0)) this.#emit(event, ...values)
  }

  #leaveIfSilent() {
    if (performance.now() - this.#heardAt > SILENCE_MS / 2) this.#leave()
  }

  #leave() {
    clearTimeout(this.#silence)
    this.#silence = undefined
    if (this.pacing === 'free') return
    this.pacing = 'free'
    this.worldTime = null
    clock.set({ isDriven: false })
    this.#deliver()
    this.session.turns.release()
  }

  /** Once every promise that can go on has done so. */
  answerSoon() {
    if (this.pacing === 'free' || this.#soon) return
    // What one step makes the bot send leaves in one system call.
    const { socket } = this.session.bot._client
    socket.cork()
    this.#soon = setImmediate(() => {
      this.#soon = undefined
      if (this.pacing !== 'free') this.#answer()
      socket.uncork()
    })
  }

  #answer() {
    const verdict = this.pacing === 'paced' ? { wants: 'ticks' } : this.session.turns.verdict()
    const done = verdict && { type: 'done', number: this.#step.number, ...verdict }
    const text = JSON.stringify(done) ?? ''
    if (done ? this.#isBusy || text !== this.#lastDone : !this.#isBusy)
      this.#say(done ?? { type: 'busy' })
    this.#isBusy = !done
    this.#lastDone = text
  }

  /** @param {object} message */
  #say(message) {
    this.#write('custom_payload', { channel: CHANNEL, data: Buffer.from(JSON.stringify(message)) })
  }
}

exports.TickChannel = TickChannel
