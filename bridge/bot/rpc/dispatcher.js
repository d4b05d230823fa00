// Routes the worker's requests: those about the connection here, the others to handlers.js.
const { RunningCalls, CallError } = require('./calls')
const { Events } = require('./events')
const { handlers } = require('./handlers')
const { Session } = require('../connection/session')

const notInGame = () => new CallError('DISCONNECTED', 'The bot is not in the game.')

class Dispatcher {
  #calls = new RunningCalls()
  events = new Events()
  /** @type {Session | undefined} */
  #session

  /**
   * @param {CallName} name
   * @param {Wire.Envelope} envelope
   */
  handle(name, { scope = 0, guarded = false, args = {} }) {
    // The one cast at this boundary. The worker builds each request from the model of its name.
    const request = /** @type {never} */ (args)
    if (name === 'abort') return this.#abort(request)
    return this.#calls.run(scope, guarded, async (signal) => {
      if (name === 'events') return this.#eventsAfter(request, signal)
      if (name === 'join') return this.#join(request)
      if (!Object.hasOwn(handlers, name)) throw new Error(`There is no call ${name}`)
      const session = this.#session
      if (!session?.joined) throw notInGame()
      if (guarded) session.danger.refuseIfPresent()
      try {
        return await handlers[name](session, request, signal)
      } catch (error) {
        // No abort reaches some calls, and these fail in their own ways when the server is gone.
        throw session.joined ? error : (session.over.reason ?? notInGame())
      }
    })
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
