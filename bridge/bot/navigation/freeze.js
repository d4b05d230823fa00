// Stops the bot's own physics while the world is paused. A frozen server leaves players alone.

/** At this speed the last move was a fall, in the server's eyes too. */
const FALLING = -0.12
const WATCH_MS = 500
const IDLE_PACKETS = new Set(['position', 'flying'])

class PhysicsFreeze {
  #wanted = false
  /** @type {NodeJS.Timeout | undefined} */
  #watch

  /** @param {Session} session */
  constructor(session) {
    this.session = session
    const { bot } = session
    // After the tick's own packet has left.
    bot.on('physicsTick', () => this.#wanted && process.nextTick(() => this.#stopIfSafe()))
    bot.on('forcedMove', () => {
      bot.physicsEnabled = true
    })
    // A server kicks a player who keeps saying that it hangs in the air.
    const write = bot._client.write.bind(bot._client)
    bot._client.write = (name, fields) => {
      if (bot.physicsEnabled || !IDLE_PACKETS.has(name)) write(name, fields)
    }
  }

  /** @param {boolean} on */
  set(on) {
    this.#wanted = on
    clearInterval(this.#watch)
    if (!on) {
      this.session.bot.physicsEnabled = true
      return
    }
    this.#stopIfSafe()
    this.#watch = setInterval(() => this.#reportDanger(), WATCH_MS)
  }

  /** A jump goes on to its peak first, for the same reason. */
  #stopIfSafe() {
    const { bot } = this.session
    const { onGround, isInWater, isInLava, isInWeb, velocity } = bot.entity
    const isSafe = onGround || isInWater || isInLava || isInWeb || velocity.y < FALLING
    if (this.#wanted && isSafe) bot.physicsEnabled = false
  }

  /** Players drown and burn in a frozen world too, and without ticks no reflex would notice. */
  #reportDanger() {
    const { danger, events, joined } = this.session
    if (!joined) return clearInterval(this.#watch)
    const threat = danger.present()
    if (threat && threat.kind !== 'combat') events.add('danger', {})
  }
}

/** @type {WeakMap<Session, PhysicsFreeze>} */
const known = new WeakMap()

/** @type {Handler<'freeze'>} */
function freezePhysics(session, { on }) {
  const freeze = known.get(session) ?? new PhysicsFreeze(session)
  known.set(session, freeze)
  freeze.set(on)
}

module.exports = { freezePhysics }
