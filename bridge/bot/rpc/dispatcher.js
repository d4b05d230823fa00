// Routes the worker's requests: those about the connection here, the others to handlers.js.
const timers = require('node:timers/promises')
const { RunningCalls, CallError } = require('./calls')
const { Events } = require('./events')
const { handlers } = require('./handlers')
const { Session } = require('../connection/session')
const { clock } = require('../time/clock')

const notInGame = () => new CallError('DISCONNECTED', 'The bot is not in the game.')
/** These come from the worker's other threads, and are no part of what it decides. */
const BACKGROUND = new Set(['freeze', 'reportMap', 'glance'])

class Dispatcher {
  #calls = new RunningCalls()
  events = new Events()
  /** @type {Session | undefined} */
  #session

  /**
   * @param {CallName} name
   * @param {Wire.Envelope} envelope
   */
  handle(name, { scope = 0, guarded = false, deadline = null, args = {} }) {
    // The one cast at this boundary. The worker builds each request from the model of its name.
    const request = /** @type {never} */ (args)
    if (name === 'abort') return this.#abort(request)
    if (name === 'pace') return this.#pace(request)
    // The worker's own timer would be many ticks late.
    const left = deadline !== null && clock.isDriven ? deadline - clock.now() : Infinity
    if (left <= 0) this.#abort({ through: scope })
    return this.#calls.run(scope, guarded, async (signal) => {
      if (name === 'events') return this.#eventsAfter(request, signal)
      if (name === 'join') return this.#join(request)
      if (!Object.hasOwn(handlers, name)) throw new Error(`There is no call ${name}`)
      const session = this.#session
      if (!session?.joined) throw notInGame()
      const work = () => {
        if (guarded) session.danger.refuseIfPresent()
        return handlers[name](session, request, signal)
      }
      const alarm = left < Infinity && clock.after(left, () => this.#abort({ through: scope }))
      try {
        return await (BACKGROUND.has(name) ? work() : session.turns.call(work))
      } catch (error) {
        // No abort reaches some calls, and these fail in their own ways when the server is gone.
        throw session.joined ? error : (session.over.reason ?? notInGame())
      } finally {
        if (alarm) alarm.clear()
      }
    })
  }

  /** @returns {Wire.ClockReading} */
  get clockReading() {
    const { pacing = 'free', worldTime = null } = this.#session?.channel ?? {}
    return { ms: clock.now(), speed: clock.speed, pacing, world: worldTime }
  }

  /** Answers once the world has been told. @param {Wire.PaceRequest} request */
  async #pace(request) {
    this.#session?.turns.tell(request)
    await timers.setImmediate()
  }

  /** @param {Wire.AbortRequest} request */
  #abort({ through }) {
    this.#calls.stop(new CallError('ABORTED', 'Aborted.'), through)
  }

  /** @param {Wire.EventsRequest} request @param {AbortSignal} signal */
  #eventsAfter({ after }, signal) {
    return this.events.after(after, signal)
  }

  /** @param {Wire.JoinRequest} request */
  #join({ login }) {
    this.leave()
    this.#session = new Session(login, this.#calls, this.events)
    this.#session.connect()
  }

  leave() {
    this.#session?.end('The bot left the game.')
  }

  /**
   * Ends a login with this error. False when there is no login to blame.
   * @param {Error} error
   */
  fail(error) {
    if (!this.#session || this.#session.joined) return false
    this.#session.end(error.message)
    return true
  }
}

exports.Dispatcher = Dispatcher
