const { FACES, OPPOSITE, blockKey } = require('../geometry')

/**
 * `from` is the side on which a neighbour changed, or null when the block itself did.
 * @typedef {(position: Vec3, block: Block, from: string | null) => void} Reaction
 */

const NEIGHBOURS = Object.entries(FACES)

/** Lets blocks react to changes beside them, at once, after a delay or at random. */
class BlockUpdates {
  /** @type {{applies: (block: Block) => unknown, react: Reaction}[]} */ #rules = []
  /** @type {Map<Block, Reaction[]>} */ #reactions = new Map()
  /** @type {Vec3[]} */ #changed = []
  /** @type {Map<string, {position: Vec3, due: number}>} */ pending = new Map()
  /** @type {{applies: (block: Block) => boolean, run: (position: Vec3, block: Block) => void}[]} */
  #delayed = []
  /** @type {{applies: (block: Block) => unknown, run: (position: Vec3, block: Block) => void}[]} */
  randomTicks = []

  /** @param {Game} game */
  constructor(game) {
    this.game = game
  }

  /** @param {(block: Block) => unknown} applies if truthy @param {Reaction} react */
  onChange(applies, react) {
    this.#rules.push({ applies, react })
  }

  /** @param {(block: Block) => boolean} applies @param {(position: Vec3, block: Block) => void} run */
  onDue(applies, run) {
    this.#delayed.push({ applies, run })
  }

  /** @param {(block: Block) => unknown} applies if truthy @param {(position: Vec3, block: Block) => void} run */
  onRandomTick(applies, run) {
    this.randomTicks.push({ applies, run })
  }

  /** @param {Vec3} position @param {number} ticks */
  schedule(position, ticks) {
    const key = blockKey(position)
    const due = this.game.gameTime + ticks
    if (due < (this.pending.get(key)?.due ?? Infinity)) this.pending.set(key, { position, due })
  }

  runDue() {
    const { game } = this
    for (const [key, { position, due }] of this.pending) {
      if (due > game.gameTime || !game.isLoaded(position)) continue
      this.pending.delete(key)
      const block = game.block(position)
      for (const { applies, run } of this.#delayed) if (applies(block)) run(position, block)
    }
  }

  /** Changes made by a reaction join a queue, so a long chain cannot overflow the stack. @param {Vec3} origin */
  spreadFrom(origin) {
    if (this.#changed.push(origin) > 1) return
    try {
      for (const position of this.#changed) {
        this.#notify(position, null)
        for (const [face, step] of NEIGHBOURS) this.#notify(position.plus(step), OPPOSITE[face])
      }
    } finally {
      this.#changed = []
    }
  }

  /** @param {Vec3} position @param {string | null} from */
  #notify(position, from) {
    const block = this.game.block(position)
    let reactions = this.#reactions.get(block)
    if (!reactions) {
      reactions = this.#rules.filter(({ applies }) => applies(block)).map(({ react }) => react)
      this.#reactions.set(block, reactions)
    }
    for (const react of reactions) {
      if (this.game.block(position) === block) react(position, block, from)
    }
  }
}

module.exports = { BlockUpdates }
