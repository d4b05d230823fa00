// Reports the chunks that the bot has been sent as seen from above, for the dashboard's map.
// No timer runs while no chunk has arrived or changed.
const { createHash } = require('node:crypto')

/** Changes come in bursts, as when a tunnel is dug or water flows. */
const GATHER_MS = 1000
/** A few chunks at a time, so that the physics never waits for the map. */
const [BATCH, BETWEEN_MS] = [12, 100]
const NETHER_ROOF = 120
const UNSEEN =
  /^((cave_|void_)?air|barrier|light|structure_void|(short_|tall_)grass|(large_)?fern)$/

class TileReporter {
  /** @type {Map<string, [number, number]>} */
  #stale = new Map()
  /** A digest of each loaded chunk's last report. @type {Map<string, string>} */
  #reported = new Map()
  /** @type {NodeJS.Timeout | undefined} */
  #timer
  /** @type {Record<string, (...details: any[]) => void>} */
  #listeners = {
    chunkColumnLoad: ({ x, z }) => this.#note(x >> 4, z >> 4),
    chunkColumnUnload: ({ x, z }) => this.#reported.delete(`${x >> 4},${z >> 4}`),
    blockUpdate: (_, block) => block && this.#note(block.position.x >> 4, block.position.z >> 4),
  }

  /** @param {Session} session */
  constructor(session) {
    this.session = session
    const { bot } = session
    for (const [event, listener] of Object.entries(this.#listeners)) bot.on(event, listener)
    for (const { chunkX, chunkZ } of bot.world.getColumns()) this.#note(+chunkX, +chunkZ)
  }

  stop() {
    const { bot } = this.session
    for (const [event, listener] of Object.entries(this.#listeners)) bot.off(event, listener)
    clearTimeout(this.#timer)
  }

  /**
   * @param {number} x
   * @param {number} z
   */
  #note(x, z) {
    this.#stale.set(`${x},${z}`, [x, z])
    this.#timer ??= setTimeout(() => this.#report(), GATHER_MS)
  }

  #report() {
    if (!this.session.joined) return
    const tiles = []
    for (const [name, [x, z]] of [...this.#stale].slice(0, BATCH)) {
      this.#stale.delete(name)
      const tile = tileOf(this.session, x, z)
      if (!tile) continue
      const digest = createHash('sha1').update(JSON.stringify(tile)).digest('base64')
      if (this.#reported.get(name) !== digest) tiles.push(tile)
      this.#reported.set(name, digest)
    }
    if (tiles.length) this.session.events.add('tiles', { tiles })
    this.#timer = this.#stale.size ? setTimeout(() => this.#report(), BETWEEN_MS) : undefined
  }
}

/**
 * @param {Session} session
 * @param {number} chunkX
 * @param {number} chunkZ
 * @returns {Wire.Tile | undefined}
 */
function tileOf({ bot, chunks }, chunkX, chunkZ) {
  const column = bot.world.getColumn(chunkX, chunkZ)
  if (!column) return undefined
  const dimension = String(bot.game.dimension).replace('minecraft:', '')
  const bottom = column.minY ?? 0
  const highest = column.sections.findLastIndex(
    (/** @type {any} */ section) => section && section.solidBlockCount !== 0,
  )
  const hasRoof = dimension === 'the_nether'
  const top = hasRoof ? NETHER_ROOF : bottom + 16 * highest + 15
  const place = { x: 0, y: 0, z: 0 }
  const here = () => chunks.kind(column.getBlockStateId(place) ?? 0)
  /** @type {string[]} */
  const palette = []
  const [blocks, levels] = [Buffer.alloc(256), new Int16Array(256)]
  for (let index = 0; index < 256; index++) {
    Object.assign(place, { x: index & 15, y: top, z: index >> 4 })
    while (hasRoof && place.y > bottom && here().full) place.y--
    while (place.y > bottom && UNSEEN.test(here().name)) place.y--
    const { name } = here()
    while (place.y > bottom && here().water && !here().shapes.length) place.y--
    if (!palette.includes(name)) palette.push(name)
    blocks[index] = palette.indexOf(name)
    levels[index] = place.y
  }
  const floor = Math.min(...levels)
  const heights = Buffer.from(Uint8ClampedArray.from(levels, (y) => y - floor))
  return {
    dimension,
    x: chunkX,
    z: chunkZ,
    palette,
    blocks: blocks.toString('base64'),
    floor,
    heights: heights.toString('base64'),
  }
}

/** @type {WeakMap<Session, TileReporter>} */
const reporters = new WeakMap()

/**
 * Starts or stops the reports.
 * @type {Handler<'reportMap'>}
 */
function reportMap(session, { on }) {
  reporters.get(session)?.stop()
  reporters.delete(session)
  if (on) reporters.set(session, new TileReporter(session))
}

module.exports = { reportMap }
