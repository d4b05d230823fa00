// Items on the ground: where each appeared and who picked it up. Also which mobs have died.
const { clock } = require('../time/clock')

/**
 * @typedef {object} Lying
 * @property {Triple[]} origins where it appeared, and where those that merged with it did
 * @property {number} at
 * @property {number} [count]
 * @property {number} [grewAt]
 * @property {number} [touchedAt] when the bot first came near enough to pick it up
 */

const REMEMBERED = 512
/**
 * Near stacks become one, and one of the two ids goes. The game merges within 0.5 blocks, Spigot
 * within 2.5 by default, and a client knows where a moving item is only roughly.
 */
const MERGING_DISTANCE = 6
/** A server tells of the stack that went, and of the one that grew, up to a tick apart. */
const MERGING_MS = 150
const PICKUP_DELAY_MS = 550
/** The server looks for pickups once a tick. */
const PICKUP_MS = 150

class Drops {
  /** @type {Map<number, Lying>} */
  #lying = new Map()
  /** Gone just now, and perhaps into a stack nearby. @type {(Lying & {entity: any, goneAt: number})[]} */
  #vanished = []
  /** @type {(Wire.Pickup & {at: number, origins: Triple[]})[]} */
  #pickups = []
  /** @type {number[]} */
  #dead = []

  /** @param {Session} session */
  constructor(session) {
    this.session = session
  }

  listen() {
    const { bot } = this.session
    bot.on('entitySpawn', (entity) => {
      if (entity.name?.toLowerCase() !== 'item') return
      this.#lying.set(entity.id, { origins: [entity.position.toArray()], at: clock.now() })
    })
    bot.on('itemDrop', (entity) => this.#described(entity))
    bot.on('physicsTick', () => this.#noteTouches())
    bot.on('entityGone', (entity) => this.#gone(entity))
    bot.on('respawn', () => this.#lying.clear())
    bot.on('entityDead', ({ id, type }) => {
      // A player comes back under the same id.
      if (type !== 'player') keep(this.#dead, id)
    })
    bot._client.on('collect', (packet) => {
      const id = packet.collectedEntityId
      const [drop, item] = [this.#lying.get(id), itemOf(bot.entities[id])]
      if (!drop || !item) return
      const by = bot.entities[packet.collectorEntityId]
      const [name, count] = [item.name, packet.pickupItemCount ?? item.count]
      keep(this.#pickups, { ...drop, id, name, count, by: by?.username ?? by?.name ?? '' })
      if (by === bot.entity) this.session.windows.expectGain(name, count)
    })
  }

  /** @param {any} entity */
  #gone(entity) {
    const drop = this.#lying.get(entity.id)
    this.#lying.delete(entity.id)
    if (!drop || this.#pickups.some(({ id }) => id === entity.id)) return
    if (this.#neighboursOf(entity).length)
      this.#vanished.push({ ...drop, entity, goneAt: clock.now() })
    this.#merge()
  }

  /** @param {any} entity */
  #described(entity) {
    const [drop, item] = [this.#lying.get(entity.id), itemOf(entity)]
    if (!drop || !item) return
    if (item.count > (drop.count ?? Infinity)) drop.grewAt = clock.now()
    drop.count = item.count
    this.#merge()
  }

  /** A stack that has grown as another went has taken it in. */
  #merge() {
    const lately = clock.now() - MERGING_MS
    this.#vanished = this.#vanished.filter(({ entity, origins, at, goneAt }) => {
      if (goneAt < lately) return false
      const heirs = this.#neighboursOf(entity).filter(({ grewAt = 0 }) => grewAt >= lately)
      for (const heir of heirs) {
        heir.origins = [...heir.origins, ...origins].slice(-64)
        heir.at = Math.max(heir.at, at)
      }
      return !heirs.length
    })
  }

  /** @param {any} entity */
  #neighboursOf(entity) {
    return [...this.#lying].flatMap(([id, other]) => {
      const there = this.session.bot.entities[id]
      const isNear = there?.position.distanceTo(entity.position) <= MERGING_DISTANCE
      return isNear && itemOf(there)?.name === itemOf(entity)?.name ? [other] : []
    })
  }

  #noteTouches() {
    const { bot, windows } = this.session
    const feet = bot.entity.position
    for (const [id, drop] of this.#lying) {
      const item = bot.entities[id]?.position
      if (!item || drop.touchedAt) continue
      const across = Math.max(Math.abs(item.x - feet.x), Math.abs(item.z - feet.z))
      if (across > 1.3 || item.y < feet.y - 0.7 || item.y > feet.y + 2.2) continue
      // By the time that the server hears of this step, the item is a round trip older.
      if (clock.now() - drop.at + windows.roundTripMs >= PICKUP_DELAY_MS)
        drop.touchedAt = clock.now()
    }
  }

  /** @param {number} id */
  hasDied(id) {
    return this.#dead.includes(id)
  }

  /**
   * What has appeared since a time near any of some points: what still lies, and what was taken.
   * @param {Wire.DropsRequest} query
   */
  from({ since, points, within }) {
    /** @param {{at: number, origins: Triple[]}} drop */
    const isMeant = ({ at, origins }) =>
      at >= since &&
      origins.some((origin) =>
        points.some((point) => point.every((part, i) => Math.abs(part - origin[i]) <= within)),
      )
    this.#merge()
    const { bot, windows } = this.session
    const now = clock.now()
    const known = [...this.#lying].map(([id, drop]) => ({ ...drop, entity: bot.entities[id] }))
    const lying = [...known, ...this.#vanished].filter(isMeant).flatMap((drop) => {
      const { entity, at, touchedAt = 0 } = drop
      const item = itemOf(entity)
      if (!item) return []
      const pending = 'goneAt' in drop || now - touchedAt < windows.roundTripMs + PICKUP_MS
      const { id, position } = entity
      return [{ id, name: item.name, count: item.count, position, age: (now - at) / 1000, pending }]
    })
    return { lying, taken: this.#pickups.filter(isMeant) }
  }
}

/**
 * @param {any} entity
 * @returns {{name: string, count: number} | undefined} nothing until the server has said what it is
 */
function itemOf(entity) {
  try {
    return entity?.getDroppedItem() ?? undefined
  } catch {
    return undefined
  }
}

/**
 * @template T
 * @param {T[]} list
 * @param {T} value
 */
function keep(list, value) {
  if (list.push(value) > REMEMBERED) list.shift()
}

exports.Drops = Drops
