// Items on the ground: where each appeared and who picked it up. Also which mobs have died.

/**
 * @typedef {import('./session').Triple} Triple
 * @typedef {{id: number, name: string, count: number, by: string}} Pickup
 */

const REMEMBERED = 512
/** Stacks this near to each other become one, and one of the two ids goes. */
const MERGING_DISTANCE = 1.5

class Drops {
  /** @type {Map<number, {origins: Triple[], at: number}>} */
  #lying = new Map()
  /** @type {(Pickup & {at: number, origins: Triple[]})[]} */
  #pickups = []
  /** @type {number[]} */
  #dead = []

  /** @param {import('./session').Session} session */
  constructor(session) {
    this.session = session
  }

  listen() {
    const { bot } = this.session
    bot.on('entitySpawn', (/** @type {any} */ entity) => {
      if (entity.name?.toLowerCase() !== 'item') return
      this.#lying.set(entity.id, { origins: [entity.position.toArray()], at: Date.now() })
    })
    bot.on('entityGone', (/** @type {any} */ entity) => this.#gone(entity))
    bot.on('respawn', () => this.#lying.clear())
    bot.on('entityDead', (/** @type {any} */ { id, type }) => {
      // A player comes back under the same id.
      if (type !== 'player') keep(this.#dead, id)
    })
    bot._client.on('collect', (/** @type {any} */ packet) => {
      const id = packet.collectedEntityId
      const [drop, item] = [this.#lying.get(id), itemOf(bot.entities[id])]
      if (!drop || !item) return
      const by = bot.entities[packet.collectorEntityId]
      keep(this.#pickups, {
        ...drop,
        id,
        name: item.name,
        count: packet.pickupItemCount ?? item.count,
        by: by?.username ?? by?.name ?? '',
      })
    })
  }

  /** @param {any} entity */
  #gone(entity) {
    const drop = this.#lying.get(entity.id)
    this.#lying.delete(entity.id)
    if (!drop || this.#pickups.some(({ id }) => id === entity.id)) return
    for (const [id, other] of this.#lying) {
      const heir = this.session.bot.entities[id]
      if (!heir || itemOf(heir)?.name !== itemOf(entity)?.name) continue
      if (heir.position.distanceTo(entity.position) > MERGING_DISTANCE) continue
      other.origins = [...other.origins, ...drop.origins].slice(-64)
      other.at = Math.max(other.at, drop.at)
    }
  }

  /** @param {number} id */
  hasDied(id) {
    return this.#dead.includes(id)
  }

  /**
   * What has appeared since a time near any of some points: what still lies, and what was taken.
   * @param {{since: number, points: Triple[], within: number}} query `since` in ms since 1970
   */
  from({ since, points, within }) {
    /** @param {{at: number, origins: Triple[]}} drop */
    const isMeant = ({ at, origins }) =>
      at >= since &&
      origins.some((origin) =>
        points.some((point) => point.every((part, i) => Math.abs(part - origin[i]) <= within)),
      )
    const lying = [...this.#lying].flatMap(([id, drop]) => {
      const entity = this.session.bot.entities[id]
      const item = itemOf(entity)
      if (!item || !isMeant(drop)) return []
      const age = (Date.now() - drop.at) / 1000
      return [{ id, name: item.name, count: item.count, position: entity.position, age }]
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
