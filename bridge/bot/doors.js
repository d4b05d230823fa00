// Opens the doors and gates on a walk, and leaves them as they were found.
const { useBlock } = require('./hand')
const { centreOf, crosses } = require('./sight')

/**
 * @typedef {import('./session').Triple} Triple
 * @typedef {import('./terrain').Terrain} Terrain
 */

const ANSWER_MS = 1500

class Doors {
  /** @type {Map<string, {cell: Triple, was: unknown, at: number}>} */
  #used = new Map()

  /** @param {import('./session').Session} session */
  constructor({ bot }) {
    this.bot = bot
  }

  /** Whether one has yet to be closed. */
  get areOpen() {
    return this.#used.size > 0
  }

  /**
   * Whether a door still bars the way to the next cell.
   * @param {Terrain} terrain
   * @param {Triple} next
   */
  openAhead(terrain, next) {
    const { x, y, z } = this.bot.entity.position.floored()
    /** @type {Triple[]} */
    const cells = [next, [x, y, z]]
    for (const cell of cells) {
      const kind = terrain.at(...cell)
      const [from, to] = [centreOf([x, cell[1], z]), centreOf([next[0], cell[1], next[2]])]
      if (!kind.door || !crosses(kind.shapes, cell, from, to)) continue
      const used = this.#used.get(String(cell))
      if (!used || used.was !== kind || performance.now() - used.at > ANSWER_MS) {
        this.#used.set(String(cell), { cell, was: kind, at: performance.now() })
        this.#use(cell)
      }
      return true
    }
    return false
  }

  /**
   * @param {Terrain} terrain
   * @param {Triple[]} upcoming the cell just reached and the one after it
   */
  closeBehind(terrain, upcoming) {
    const { x, z } = this.bot.entity.position
    for (const [key, { cell, was }] of this.#used) {
      const isThrough = Math.max(Math.abs(cell[0] + 0.5 - x), Math.abs(cell[2] + 0.5 - z)) > 0.82
      if (!isThrough || upcoming.some((next) => String(next) === key)) continue
      this.#used.delete(key)
      const kind = terrain.at(...cell)
      if (kind.door && kind !== was) this.#use(cell)
    }
  }

  /** @param {Triple} cell */
  #use(cell) {
    useBlock(this.bot, cell, { face: 1, point: centreOf(cell) })
  }
}

exports.Doors = Doors
