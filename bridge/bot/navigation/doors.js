// Opens the doors, gates and trapdoors on a walk, and leaves them as they were found.
const { useBlock } = require('../interaction/hand')
const { centreOf } = require('../sensing/sight')
const { clock } = require('../time/clock')

const ANSWER_MS = 1500

class Doors {
  /** @type {Map<string, {cell: Triple, found: unknown, was: unknown, at: number}>} */
  #used = new Map()

  /** @param {Session} session */
  constructor({ bot }) {
    this.bot = bot
  }

  /** Whether one has yet to be closed. */
  get areOpen() {
    return this.#used.size > 0
  }

  /**
   * Clicks each once, and again only if the server does not answer.
   * @param {Terrain} terrain
   * @param {Change[]} changes
   */
  set(terrain, changes) {
    for (const [x, y, z] of changes) {
      const kind = terrain.at(x, y, z)
      if (kind.properties.half === 'upper') continue
      /** @type {Triple} */
      const cell = [x, y, z]
      const used = this.#used.get(String(cell))
      if (used?.was === kind && clock.now() - used.at < clock.patience(ANSWER_MS)) continue
      const found = used?.found ?? kind.properties.open
      this.#used.set(String(cell), { cell, found, was: kind, at: clock.now() })
      this.#use(cell)
    }
  }

  /**
   * @param {Terrain} terrain
   * @param {Triple[]} upcoming the cell just reached and the one after it
   */
  closeBehind(terrain, upcoming) {
    const { x, y, z } = this.bot.entity.position
    for (const [key, { cell, found }] of this.#used) {
      const across = Math.max(Math.abs(cell[0] + 0.5 - x), Math.abs(cell[2] + 0.5 - z))
      const isThrough = across > 0.82 || y + 2.1 < cell[1]
      const isNeeded = (/** @type {Triple} */ next) =>
        next[0] === cell[0] && next[2] === cell[2] && next[1] + 2 > cell[1]
      if (!isThrough || upcoming.some(isNeeded)) continue
      this.#used.delete(key)
      const kind = terrain.at(...cell)
      if (kind.door && kind.properties.open !== found) this.#use(cell)
    }
  }

  /** @param {Triple} cell */
  #use(cell) {
    useBlock(this.bot, cell, { face: 1, point: centreOf(cell) })
  }
}

exports.Doors = Doors
