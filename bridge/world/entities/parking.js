// Entities in unloaded chunks are set aside. A roaming player leaves thousands of animals behind.
const { chunkKeyAt } = require('../geometry')

class Parking {
  /** @type {Map<number, Entity[]>} by chunk */ #parked = new Map()
  /** What kept chunks loaded when the parked ones were last looked at. */
  #loadedBy = ''

  /** @param {Game} game */
  constructor(game) {
    this.game = game
  }

  get entities() {
    return [...this.#parked.values()].flat()
  }

  /** @param {(entity: Entity) => boolean} mayRest */
  park(mayRest) {
    const { game } = this
    for (const entity of game.entities.values()) {
      if (entity.watchers.size > 0 || game.isLoaded(entity.position) || !mayRest(entity)) continue
      const key = chunkKeyAt(entity.position)
      this.#parked.set(key, [...(this.#parked.get(key) ?? []), entity])
      game.entities.delete(entity.id)
      this.#loadedBy = ''
    }
  }

  /** Brings back those whose chunks have been loaded. */
  wake() {
    const { game } = this
    if (this.#parked.size === 0) return
    const places = [game.spawn, ...[...game.players].map(({ position }) => position)]
    const loadedBy = `${places.map(chunkKeyAt)} ${[...game.forcedChunks]}`
    if (loadedBy === this.#loadedBy) return
    this.#loadedBy = loadedBy
    for (const [key, entities] of this.#parked) {
      if (!game.isLoaded(entities[0].position)) continue
      for (const entity of entities) game.entities.set(entity.id, entity)
      this.#parked.delete(key)
    }
  }
}

exports.Parking = Parking
