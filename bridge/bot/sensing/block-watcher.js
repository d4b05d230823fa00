// Notes what comes into the bot's line of sight while a job walks and digs: blocks of the watched
// kinds, and places to stand. A block that the server has sent but rock hides is never reported.
const { isExposed, matchesIn, sectionsHolding, statesOf } = require('./block-search')
const { FACES, aimAt, centreOf, clearLine, distance, eyeOf } = require('./sight')

const RANGE = 48
/** Within this, the edges of a face are tried as well as its middle. */
const CLOSE = 8
const TICKS_BETWEEN_LOOKS = 5
/** Reading all the sections in range at once would hold up the physics. */
const SECTIONS_PER_LOOK = 24
/** One floor is kept for each cube of this size, and those this near to the bot count as visited. */
const SPACING = 6
const DEEPEST_FLOOR = 8
const HIGHEST_ROOF = 32
const RAYS = evenDirections(600)

/** @type {WeakMap<Session, BlockWatcher>} */
const watchers = new WeakMap()

class BlockWatcher {
  /** Watched blocks with an open face, not yet seen. @type {Map<string, Triple>} */
  #unseen = new Map()
  /** @type {Set<string>} */
  #sectionsRead = new Set()
  /** @type {[string, number, number, number][]} */
  #news = []
  /** @type {Map<string, Wire.SeenFloor>} */
  #floors = new Map()
  /** @type {Triple[]} */
  #trail = []
  /** @type {Triple | null} */
  #lookedFrom = null
  #ticks = 0

  /**
   * @param {Session} session
   * @param {string[]} names
   */
  constructor(session, names) {
    this.session = session
    this.names = new Set(names)
    this.states = statesOf(session.bot.registry, names)
    session.bot.on('physicsTick', this.#onTick)
    session.bot.on('blockUpdate', this.#onChange)
  }

  stop() {
    this.session.bot.off('physicsTick', this.#onTick)
    this.session.bot.off('blockUpdate', this.#onChange)
  }

  /** The blocks seen since the last report, and all the floors seen and not visited. */
  report() {
    this.#look(Infinity)
    this.#findFloors(this.session.chunks.terrain(), eyeOf(this.session.bot))
    return { blocks: this.#news.splice(0), floors: [...this.#floors.values()] }
  }

  #onTick = () => {
    if (++this.#ticks % TICKS_BETWEEN_LOOKS) return
    const hasMoved = !this.#lookedFrom || distance(this.#lookedFrom, eyeOf(this.session.bot)) > 0.4
    if (hasMoved) this.#look(SECTIONS_PER_LOOK)
  }

  /** @type {(before: unknown, now: any) => void} */
  #onChange = (_, now) => {
    if (!now) return
    const terrain = this.session.chunks.terrain()
    const { x, y, z } = now.position
    for (const [dx, dy, dz] of [[0, 0, 0], ...FACES]) {
      const cell = /** @type {Triple} */ ([x + dx, y + dy, z + dz])
      if (this.names.has(terrain.at(...cell).name)) this.#watch(terrain, cell)
    }
    this.#lookedFrom = null
  }

  /**
   * @param {Terrain} terrain
   * @param {Triple} cell
   */
  #watch(terrain, cell) {
    if (isExposed(terrain, cell)) this.#unseen.set(String(cell), cell)
  }

  /** @param {number} mostSections */
  #look(mostSections) {
    const terrain = this.session.chunks.terrain()
    const eye = eyeOf(this.session.bot)
    this.#lookedFrom = eye
    this.#readSections(terrain, eye, mostSections)
    for (const [key, cell] of this.#unseen) {
      if (!isInSight(terrain, eye, cell)) continue
      this.#unseen.delete(key)
      const { name } = terrain.at(...cell)
      if (this.names.has(name)) this.#news.push([name, ...cell])
    }
    const last = this.#trail.at(-1)
    if (!last || distance(last, eye) > SPACING / 2) {
      this.#trail.push(eye)
      for (const [key, { cell }] of this.#floors) {
        if (distance(cell, eye) < SPACING) this.#floors.delete(key)
      }
      this.#findFloors(terrain, eye)
    }
  }

  /**
   * @param {Terrain} terrain
   * @param {Triple} eye
   * @param {number} most
   */
  #readSections(terrain, eye, most) {
    const inRange = { centre: eye, radius: RANGE, nearest_to: eye }
    const sections = sectionsHolding(terrain, this.states, inRange)
    const unread = sections.filter(({ corner }) => !this.#sectionsRead.has(String(corner)))
    for (const section of unread.slice(0, most)) {
      this.#sectionsRead.add(String(section.corner))
      for (const [cell] of matchesIn(section, this.states)) this.#watch(terrain, cell)
    }
  }

  /**
   * @param {Terrain} terrain
   * @param {Triple} eye
   */
  #findFloors(terrain, eye) {
    for (const direction of RAYS) {
      const end = endOfSight(terrain, eye, direction)
      const cell = end && distance(end, eye) > SPACING && floorUnder(terrain, end)
      if (!cell) continue
      const key = String(cell.map((part) => Math.floor(part / SPACING)))
      if (this.#floors.has(key) || this.#trail.some((at) => distance(at, cell) < SPACING)) continue
      this.#floors.set(key, { cell, roof: roofOver(terrain, cell) })
    }
  }
}

/**
 * @param {Terrain} terrain
 * @param {Triple} eye
 * @param {Triple} cell
 */
function isInSight(terrain, eye, cell) {
  const centre = centreOf(cell)
  const away = distance(eye, centre)
  if (away > RANGE) return false
  if (away < CLOSE) return Boolean(aimAt(terrain, eye, cell, Infinity))
  return [0, 1, 2].some((axis) => {
    const offset = eye[axis] - centre[axis]
    if (Math.abs(offset) <= 0.5) return false
    const face = /** @type {Triple} */ ([...centre])
    face[axis] += Math.sign(offset) * 0.501
    return !terrain.around(face).full && clearLine(terrain, eye, face)
  })
}

/**
 * The last open cell on a ray, unless the ray ends in a fluid or goes out of range.
 * @param {Terrain} terrain
 * @param {Triple} eye
 * @param {Triple} direction
 */
function endOfSight(terrain, eye, direction) {
  const cell = /** @type {Triple} */ (eye.map(Math.floor))
  const borders = direction.map((part, i) =>
    part ? (cell[i] + (part > 0 ? 1 : 0) - eye[i]) / part : Infinity,
  )
  for (;;) {
    const axis = borders.indexOf(Math.min(borders[0], borders[1], borders[2]))
    if (borders[axis] > RANGE) return undefined
    const step = Math.sign(direction[axis])
    cell[axis] += step
    borders[axis] += 1 / Math.abs(direction[axis])
    const kind = terrain.at(cell[0], cell[1], cell[2])
    if (kind.water || kind.lava || !kind.loaded) return undefined
    if (kind.full) {
      cell[axis] -= step
      return cell
    }
  }
}

/**
 * Dry ground with headroom, at or below an open cell.
 * @param {Terrain} terrain
 * @param {Triple} cell
 * @returns {Triple | undefined}
 */
function floorUnder(terrain, [x, top, z]) {
  for (let y = top; y > top - DEEPEST_FLOOR; y--) {
    const below = terrain.at(x, y - 1, z)
    if (below.water || below.lava || below.name.endsWith('leaves')) return undefined
    if (below.full) return terrain.at(x, y + 1, z).shapes.length ? undefined : [x, y, z]
  }
  return undefined
}

/**
 * @param {Terrain} terrain
 * @param {Triple} cell
 */
function roofOver(terrain, [x, y, z]) {
  for (let up = 2; up < HIGHEST_ROOF; up++) {
    const { full, name } = terrain.at(x, y + up, z)
    if (full) return name
  }
  return null
}

/**
 * A Fibonacci lattice on the sphere.
 * @param {number} count
 * @returns {Triple[]}
 */
function evenDirections(count) {
  return Array.from({ length: count }, (_, index) => {
    const y = 1 - (2 * index + 1) / count
    const [across, angle] = [Math.sqrt(1 - y * y), index * Math.PI * (3 - Math.sqrt(5))]
    return [across * Math.cos(angle), y, across * Math.sin(angle)]
  })
}

/**
 * The first call of a job starts the watch, which lasts until `stopWatching`.
 * @type {AsyncHandler<'watchBlocks'>}
 */
async function watchBlocks(session, { names }, signal) {
  await session.chunks.waitUntilLoaded(RANGE, signal)
  const watch = watchers.get(session) ?? new BlockWatcher(session, names)
  watchers.set(session, watch)
  return watch.report()
}

/** @param {Session} session */
function stopWatching(session) {
  watchers.get(session)?.stop()
  watchers.delete(session)
}

module.exports = { watchBlocks, stopWatching }
