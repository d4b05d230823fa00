// The blocks around the bot, read by state id. `bot.blockAt` builds an object for every lookup,
// which is what makes the usual searches slow.
const loadBlock = /** @type {any} */ (require('prismarine-block'))
const { until } = require('./waiting')

/**
 * @typedef {import('./session').Triple} Triple
 * @typedef {object} Kind what one block state means to a body
 * @property {string} name
 * @property {boolean} loaded
 * @property {number[][]} shapes collision boxes, within the block
 * @property {boolean} full
 * @property {boolean} clear a body can be in it unharmed
 * @property {number} floor the height at which it carries a body; 0 if it does not
 * @property {boolean} water
 * @property {boolean} lava
 * @property {boolean} harmful
 * @property {boolean} climbable
 * @property {boolean} door opens by hand
 * @property {Record<string, unknown>} properties
 */

const WATER = /^((flowing_)?water|bubble_column|kelp(_plant)?|(tall_)?seagrass)$/
const LAVA = /^(flowing_)?lava$/
const HARMFUL =
  /^((soul_)?(camp)?fire|(cob)?web|cactus|magma(_block)?|powder_snow|sweet_berry_bush|wither_rose|pointed_dripstone|bubble_column|(nether_|end_)?portal|end_gateway|tripwire)$/
const CLIMBABLE = /^(ladder|vine)$/
const DOOR = /^(?!iron_).*(_door|fence_gate)$/
/** Carpets and thin snow are walked over as if they were not there. */
const THIN = 0.2
const QUIET_MS = 1500

/** @type {Kind} */
const UNLOADED = { ...kindOf('unloaded', [[0, 0, 0, 1, 1, 1]], {}), loaded: false, floor: 0 }

/**
 * @param {string} name
 * @param {number[][]} shapes
 * @param {Record<string, unknown>} properties
 * @returns {Kind}
 */
function kindOf(name, shapes, properties) {
  const top = Math.max(0, ...shapes.map((box) => box[4]))
  const lava = LAVA.test(name)
  const harmful = lava || HARMFUL.test(name)
  const [climbable, door] = [CLIMBABLE.test(name), DOOR.test(name)]
  const isBroad = shapes.some((box) => box[3] - box[0] >= 0.5 && box[5] - box[2] >= 0.5)
  return {
    name,
    loaded: true,
    shapes,
    full: shapes.length === 1 && shapes[0].join() === '0,0,0,1,1,1',
    clear: !harmful && (top <= THIN || climbable),
    floor: !harmful && isBroad && top > THIN && top <= 1 ? top : 0,
    water: WATER.test(name) || String(properties.waterlogged) === 'true',
    lava,
    harmful,
    climbable,
    door,
    properties,
  }
}

/** A short-lived reader: it remembers which chunks it has looked up. */
class Terrain {
  /** @type {Map<number, any>} */
  #columns = new Map()
  #place = { x: 0, y: 0, z: 0 }

  /** @param {Land} land */
  constructor(land) {
    this.land = land
  }

  /**
   * @param {number} chunkX
   * @param {number} chunkZ
   */
  column(chunkX, chunkZ) {
    const key = ((chunkX & 0x3fff) << 14) | (chunkZ & 0x3fff)
    let column = this.#columns.get(key)
    if (column === undefined) {
      column = this.land.session.bot.world.getColumn(chunkX, chunkZ) ?? null
      this.#columns.set(key, column)
    }
    return column
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} z
   * @returns {Kind}
   */
  at(x, y, z) {
    const column = this.column(x >> 4, z >> 4)
    if (!column) return UNLOADED
    const place = this.#place
    place.x = x & 15
    place.y = y
    place.z = z & 15
    return this.land.kind(column.getBlockStateId(place) ?? 0)
  }

  /** @param {Triple} point */
  around([x, y, z]) {
    return this.at(Math.floor(x), Math.floor(y), Math.floor(z))
  }
}

/** The world of one session. */
class Land {
  /** @type {Map<number, Kind>} */
  #kinds = new Map()
  /** @type {any} */
  #Block
  #viewDistance = Infinity
  #changedAt = 0

  /** @param {import('./session').Session} session */
  constructor(session) {
    this.session = session
  }

  listen() {
    const { bot } = this.session
    this.#Block = loadBlock(bot.registry)
    for (const packet of ['login', 'update_view_distance']) {
      bot._client.on(packet, (/** @type {any} */ { viewDistance }) => {
        this.#viewDistance = viewDistance ?? Infinity
      })
    }
    for (const event of ['chunkColumnLoad', 'forcedMove']) {
      bot.on(event, () => {
        this.#changedAt = performance.now()
      })
    }
  }

  terrain() {
    return new Terrain(this)
  }

  /** @param {number} stateId */
  kind(stateId) {
    let kind = this.#kinds.get(stateId)
    if (!kind) {
      const block = this.#Block.fromStateId(stateId, 0)
      kind = kindOf(block.name, block.shapes ?? [], block.getProperties())
      this.#kinds.set(stateId, kind)
    }
    return kind
  }

  /**
   * Waits for the chunks around the bot. A server may send fewer than it announced, so the farther
   * ones are given up once none has come for a while. Those next to the bot's own always come.
   * @param {number} radius in blocks
   * @param {AbortSignal} signal
   */
  async arrival(radius, signal) {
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
    const isQuiet = () => performance.now() - this.#changedAt > QUIET_MS
    await until(() => hasArrived(wanted) || (isQuiet() && hasArrived(1)), 20_000, signal)
  }
}

exports.Land = Land
exports.Terrain = Terrain
