// Routes the worker's requests: those about the connection here, the others to a primitive.
const { Calls, Stop } = require('./calls')
const { Events } = require('./events')
const { primitives } = require('./primitives')
const { Session } = require('../connection/session')

/** @typedef {{scope?: number, guarded?: boolean, args?: any}} Request */

const notInGame = () => new Stop('DISCONNECTED', 'The bot is not in the game.')

class Bridge {
  #calls = new Calls()
  #events = new Events()
  /** @type {Session | undefined} */
  #session

  /**
   * @param {string} name
   * @param {Request} request
   */
  handle(name, { scope = 0, guarded = false, args = {} }) {
    if (name === 'abort') return this.#calls.stop(new Stop('ABORTED', 'Aborted.'), args.through)
    return this.#calls.run(scope, guarded, async (signal) => {
      if (name === 'events') return this.#events.after(args.after, signal)
      if (name === 'join') return this.#join(args)
      if (!Object.hasOwn(primitives, name)) throw new Error(`There is no primitive ${name}`)
      const session = this.#session
      if (!session?.joined) throw notInGame()
      if (guarded) session.danger.refuseIfPresent()
      try {
        return await primitives[name](session, args, signal)
      } catch (error) {
        // No abort reaches some calls, and these fail in their own ways when the server is gone.
        throw session.joined ? error : (session.over.reason ?? notInGame())
      }
    })
  }

  get eventCount() {
    return this.#events.count
  }

  /** @param {import('../connection/session').Login} login */
  #join(login) {
    this.leave()
    this.#session = new Session(login, this.#calls, this.#events)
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

exports.Bridge = Bridge
