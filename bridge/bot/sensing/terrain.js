// The blocks around the bot, read by state id. `bot.blockAt` builds an object for every lookup,
// which is what makes the usual searches slow.
const loadBlock = /** @type {any} */ (require('prismarine-block'))
const { UNLOADED, kindOf } = require('../navigation/block-kinds')
const { until } = require('../waiting')
const { clock } = require('../time/clock')

const QUIET_MS = 1500

/** A short-lived reader: it remembers which chunks it has looked up. */
class Terrain {
  /** @type {Map<number, any>} */
  #columns = new Map()
  #place = { x: 0, y: 0, z: 0 }

  /** @param {Chunks} chunks */
  constructor(chunks) {
    this.chunks = chunks
  }

  /**
   * @param {number} chunkX
   * @param {number} chunkZ
   */
  column(chunkX, chunkZ) {
    const key = ((chunkX & 0x3fff) << 14) | (chunkZ & 0x3fff)
    let column = this.#columns.get(key)
    if (column === undefined) {
      column = this.chunks.session.bot.world.getColumn(chunkX, chunkZ) ?? null
      this.#columns.set(key, column)
    }
    return column
  }

  /** @param {number} x @param {number} y @param {number} z @returns {Kind} */
  at(x, y, z) {
    const column = this.column(x >> 4, z >> 4)
    if (!column) return UNLOADED
    const place = this.#place
    place.x = x & 15
    place.y = y
    place.z = z & 15
    return this.chunks.kind(column.getBlockStateId(place) ?? 0)
  }

  /** @param {Triple} point */
  around([x, y, z]) {
    return this.at(Math.floor(x), Math.floor(y), Math.floor(z))
  }
}

/** The world of one session. */
class Chunks {
  /** @type {Map<number, Kind>} */
  #kinds = new Map()
  /** @type {any} */
  #Block
  #viewDistance = Infinity
  #changedAt = 0

  /** @param {Session} session */
  constructor(session) {
    this.session = session
  }

  listen() {
    const { bot } = this.session
    this.#Block = loadBlock(bot.registry)
    for (const packet of ['login', 'update_view_distance']) {
      bot._client.on(packet, ({ viewDistance }) => {
        this.#viewDistance = viewDistance ?? Infinity
      })
    }
    for (const event of ['chunkColumnLoad', 'forcedMove']) {
      bot.on(event, () => {
        this.#changedAt = clock.now()
      })
    }
  }

  terrain() {
    return new Terrain(this)
  }

  /**
   * @param {number} stateId
   * @returns {Kind}
   */
  kind(stateId) {
    let kind = this.#kinds.get(stateId)
    if (!kind) {
      const block = this.#Block.fromStateId(stateId, 0)
      kind = kindOf(block.name, block.shapes ?? [], block.getProperties())
      this.#kinds.set(stateId, kind)
      if (kind.door) {
        const properties = { ...kind.properties, open: !kind.properties.open }
        kind.toggled = this.kind(this.#Block.fromProperties(block.type, properties, 0).stateId)
      }
    }
    return kind
  }

  /**
   * Waits for the chunks around the bot. A server may send fewer than it announced, so the farther
   * ones are given up once none has come for a while. Those next to the bot's own always come.
   * @param {number} radius in blocks
   * @param {AbortSignal} signal
   */
  async waitUntilLoaded(radius, signal) {
    const { bot, login } = this.session
    const wanted = Math.min(Math.ceil(radius / 16), this.#viewDistance, login.viewDistance)
    const hasArrived = (/** @type {number} */ reach) => {
      const { x, z } = bot.entity.position.floored()
      for (let dx = -reach; dx <= reach; dx++) {
        for (let dz = -reach; dz <= reach; dz++) {
          const isSent = Math.hypot(dx, dz) <= reach + 0.5
          if (isSent && !bot.world.getColumn((x >> 4) + dx, (z >> 4) + dz)) return false
        }
      }
      return true
    }
    const isQuiet = () => clock.now() - this.#changedAt > clock.patience(QUIET_MS)
    await until(() => hasArrived(wanted) || (isQuiet() && hasArrived(1)), 20_000, signal)
  }
}

exports.Chunks = Chunks
exports.Terrain = Terrain
