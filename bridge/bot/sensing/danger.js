// Notices what a reflex must deal with, and interrupts the guarded calls. The worker decides.
const { CallError } = require('../rpc/calls')
const { isHostile } = require('./hostility')
const { clearLine, eyeOf } = require('./sight')
const { clock } = require('../time/clock')

const LOW_OXYGEN = 12
const ALWAYS_TOO_NEAR = 2.5
const WATCHED_DISTANCE = 7
const RECENT_MS = 3000
const REMINDER_MS = 500

class Danger {
  enabled = false
  /** Kinds of threat and ids of mobs, each with the time until which it is ignored. */
  #ignored = new Map()
  /** @type {WeakMap<object, number>} */
  #movedAt = new WeakMap()
  #toldAt = 0

  /** @param {Session} session */
  constructor(session) {
    this.session = session
  }

  listen() {
    const { bot, calls, events, turns } = this.session
    /** @type {WeakMap<object, Vec3>} */
    const places = new WeakMap()
    bot.on('entityMoved', (entity) => {
      if (!this.session.knownNames.hostile.has(entity.name)) return
      const before = places.get(entity)
      if (before && before.xzDistanceTo(entity.position) < 0.3) return
      if (before) this.#movedAt.set(entity, clock.now())
      places.set(entity, entity.position.clone())
    })
    bot.on('physicsTick', () => {
      const threat = this.present()
      if (!threat) return
      calls.interrupt(disturbance(threat))
      if (clock.now() - this.#toldAt < REMINDER_MS) return
      this.#toldAt = clock.now()
      turns.expectReflex()
      events.add('danger', {})
    })
  }

  refuseIfPresent() {
    const threat = this.present()
    if (threat) throw disturbance(threat)
  }

  /**
   * For what a reflex could not fix, so that the job still gets its turn.
   * @param {string | number} what
   * @param {number} ms
   */
  ignore(what, ms) {
    const now = clock.now()
    for (const [known, end] of this.#ignored) if (end < now) this.#ignored.delete(known)
    this.#ignored.set(what, now + ms)
  }

  /** @returns {Wire.Threat | undefined} the worst one */
  present() {
    const { bot, chunks, vitals } = this.session
    if (!this.enabled || !bot.isAlive || !['survival', 'adventure'].includes(bot.game.gameMode)) {
      return undefined
    }
    const terrain = chunks.terrain()
    const eye = eyeOf(bot)
    const head = terrain.around(eye)
    if (bot.entity.isInLava && this.#minds('lava')) return { kind: 'lava', entity: null }
    if (head.water && vitals.oxygen <= LOW_OXYGEN && this.#minds('air'))
      return { kind: 'air', entity: null }
    if (head.full && head.loaded && this.#minds('buried')) return { kind: 'buried', entity: null }
    const distance = (/** @type {any} */ mob) => mob.position.distanceTo(bot.entity.position)
    const mobs = Object.values(bot.entities).filter((mob) => {
      if (!this.#threatens(mob, distance(mob))) return false
      const { x, y, z } = mob.position
      return clearLine(terrain, eye, [x, y + mob.height * 0.85, z])
    })
    const [nearest] = mobs.sort((a, b) => distance(a) - distance(b))
    return nearest && { kind: 'combat', entity: nearest.id }
  }

  /**
   * @param {any} mob
   * @param {number} distance
   */
  #threatens(mob, distance) {
    const { vitals, drops } = this.session
    if (mob.type === 'player' || !this.#minds(mob.id) || drops.hasDied(mob.id)) return false
    const now = clock.now()
    const attacker = vitals.lastAttacker
    if (attacker && attacker.id === mob.id && now - attacker.at < RECENT_MS) return true
    if (distance > WATCHED_DISTANCE || !isHostile(this.session, mob)) return false
    return distance < ALWAYS_TOO_NEAR || now - (this.#movedAt.get(mob) ?? -Infinity) < RECENT_MS
  }

  /** @param {string | number} what */
  #minds(what) {
    return (this.#ignored.get(what) ?? 0) < clock.now()
  }
}

/** @param {Wire.Threat} threat */
function disturbance(threat) {
  return new CallError('DISTURBED', `The bot is in danger: ${threat.kind}.`)
}

exports.Danger = Danger
