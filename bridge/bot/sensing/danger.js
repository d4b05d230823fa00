// Notices what a reflex must deal with, and interrupts the guarded calls. The worker decides.
const { CallError } = require('../rpc/calls')
const { eyeOf } = require('./sight')
const { clock } = require('../time/clock')

const LOW_OXYGEN = 12
const ALWAYS_TOO_NEAR = 2.5
const WATCHED_DISTANCE = 7
const ARCHERS_RANGE = 17
/** A mob that was given up on counts again once it comes this near. */
const CLOSING_DISTANCE = 3.5
const RECENT_MS = 3000
const REMINDER_MS = 500

class Danger {
  enabled = false
  /** Kinds of threat and ids of mobs, each with the time until which it is ignored. */
  #ignored = new Map()
  /** @type {WeakMap<object, number>} */
  #movedAt = new WeakMap()
  /** When each mob was given up on, for those that count again if they close in. @type {Map<unknown, number>} */
  #givenUpAt = new Map()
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
   * @param {boolean} [unlessClosing] for a mob: only while it keeps its distance and does no harm
   */
  ignore(what, ms, unlessClosing) {
    const now = clock.now()
    for (const [known, end] of this.#ignored) {
      if (end < now || known === what) this.#givenUpAt.delete(known)
      if (end < now) this.#ignored.delete(known)
    }
    this.#ignored.set(what, now + ms)
    if (unlessClosing) this.#givenUpAt.set(what, now)
    this.session.needs.settle(what)
  }

  /** @returns {Wire.Threat | undefined} the worst danger, or else a need */
  present() {
    const { bot, needs } = this.session
    if (!bot.isAlive || !['survival', 'adventure'].includes(bot.game.gameMode)) return undefined
    const danger = this.enabled && !bot.isSleeping ? this.#worst() : undefined
    return danger ? { position: null, ...danger } : needs.due((need) => this.#minds(need))
  }

  /** @returns {Omit<Wire.Threat, 'position'> | undefined} */
  #worst() {
    const { bot, chunks, mobs, vitals } = this.session
    const terrain = chunks.terrain()
    const head = terrain.around(eyeOf(bot))
    if (bot.entity.isInLava && this.#minds('lava')) return { kind: 'lava', entity: null }
    if (head.water && vitals.oxygen <= LOW_OXYGEN && this.#minds('air'))
      return { kind: 'air', entity: null }
    if (head.full && head.loaded && this.#minds('buried')) return { kind: 'buried', entity: null }
    const distance = (/** @type {any} */ mob) => mob.position.distanceTo(bot.entity.position)
    const [nearest] = Object.values(bot.entities)
      .filter((mob) => this.threatens(mob, distance(mob)) && mobs.isVisible(mob, terrain))
      .sort((a, b) => distance(a) - distance(b))
    return nearest && { kind: 'combat', entity: nearest.id }
  }

  /**
   * @param {any} mob
   * @param {number} distance
   */
  threatens(mob, distance) {
    const { vitals, drops, mobs } = this.session
    const now = clock.now()
    const hitAt = vitals.lastAttacker?.id === mob.id ? Number(vitals.lastAttacker?.at) : 0
    const hasHit = now - hitAt < RECENT_MS
    if (!hasHit && (distance > ARCHERS_RANGE || !mobs.isHostile(mob))) return false
    if (mob.type === 'player' || drops.hasDied(mob.id)) return false
    const movedAt = this.#movedAt.get(mob) ?? 0
    const isWindingUp = mobs.windUp(mob) !== null
    if (!this.#minds(mob.id)) {
      const since = this.#givenUpAt.get(mob.id) ?? Infinity
      const isLit = isWindingUp && mob.name === 'creeper' && since < Infinity
      return isLit || hitAt > since || (distance < CLOSING_DISTANCE && movedAt > since)
    }
    if (hasHit || isWindingUp || distance < ALWAYS_TOO_NEAR) return true
    return distance <= WATCHED_DISTANCE && now - movedAt < RECENT_MS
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
