// What the bot perceives, in the shape that Voyager's and MetaGPT's agents read.
const { search } = require('./block-search')
const { stateOf } = require('./state')
const { air } = require('../../game-facts.json')

const [AROUND, ABOVE] = [8, 2]
const CHEST_RADIUS = 16
const MOST_CHESTS = 1000
const RECORD_TICKS = 100
const NOTHING = new Set([...air, 'unloaded'])
/** Each name holds until its tick. @type {[number, string][]} */
const TIMES = [
  [1000, 'sunrise'],
  [6000, 'day'],
  [12000, 'noon'],
  [13000, 'sunset'],
  [18000, 'night'],
  [22000, 'midnight'],
]

/** Voyager lists that stack only as equipment. @param {Bot} bot @param {Record<string, number>} carried */
function withoutOffHand(bot, carried) {
  const aside = bot.inventory.slots[bot.getEquipmentDestSlot('off-hand')]
  const counts = aside ? { ...carried, [aside.name]: carried[aside.name] - aside.count } : carried
  return Object.fromEntries(Object.entries(counts).filter(([, count]) => count > 0))
}

class Scene {
  /** Since the last reset or the start of the last code step. */
  ticks = 0
  /** By position: the contents, "Unknown" or "Invalid". @type {Map<string, Record<string, number> | string>} */
  chests = new Map()
  /** @type {Set<string>} */
  #passed = new Set()

  /** @param {Session} session */
  constructor(session) {
    this.session = session
    session.bot.on('physicsTick', () => {
      if (++this.ticks % RECORD_TICKS === 0) this.#blocksAround()
    })
  }

  forget() {
    this.ticks = 0
    this.chests.clear()
    this.#passed.clear()
  }

  describe() {
    const { bot } = this.session
    const { entity } = bot
    const state = stateOf(this.session)
    const { head, chest, legs, feet, off_hand } = state.equipment
    /** @param {boolean} players */
    const distances = (players) =>
      Object.fromEntries(
        state.entities
          .filter(({ kind }) => (kind === 'player') === players)
          .reverse()
          .map(({ name, distance }) => [name, distance]),
      )
    return {
      voxels: this.#blocksAround(),
      status: {
        health: state.health,
        food: state.food,
        saturation: bot.foodSaturation,
        oxygen: state.oxygen,
        position: state.position,
        velocity: { ...entity.velocity },
        yaw: entity.yaw,
        pitch: entity.pitch,
        onGround: state.on_ground,
        equipment: [head, chest, legs, feet, state.held_item, off_hand].map((item) => item ?? null),
        name: bot.username,
        isInWater: state.in_water,
        isInLava: state.in_lava,
        isInWeb: Boolean(entity.isInWeb),
        isCollidedHorizontally: Boolean(entity.isCollidedHorizontally),
        isCollidedVertically: Boolean(entity.isCollidedVertically),
        biome: state.biome,
        entities: distances(false),
        players: distances(true),
        timeOfDay: TIMES.find(([end]) => state.time_of_day < end)?.[1] ?? 'sunrise',
        inventoryUsed: state.used_slots,
        elapsedTime: this.ticks,
        dimension: state.dimension,
        spawnPoint: { ...bot.spawnPoint },
      },
      inventory: withoutOffHand(bot, state.inventory),
      nearbyChests: this.#chestsSoFar(),
      blockRecords: [...this.#passed].filter((name) => !(name in state.inventory)).sort(),
    }
  }

  #blocksAround() {
    const terrain = this.session.chunks.terrain()
    const { x, y, z } = this.session.bot.entity.position.floored()
    /** @type {Set<string>} */
    const names = new Set()
    for (let dx = -AROUND; dx <= AROUND; dx++) {
      for (let dz = -AROUND; dz <= AROUND; dz++) {
        for (let dy = -ABOVE; dy <= ABOVE; dy++) names.add(terrain.at(x + dx, y + dy, z + dz).name)
      }
    }
    const blocks = [...names].filter((name) => !NOTHING.has(name)).sort()
    for (const name of blocks) this.#passed.add(name)
    return blocks
  }

  #chestsSoFar() {
    const { bot, chunks } = this.session
    const here = bot.entity.position.floored().toArray()
    const query = { names: ['chest'], centre: here, nearest_to: here, radius: CHEST_RADIUS }
    const near = search(chunks.terrain(), bot.registry, { ...query, limit: MOST_CHESTS })
    for (const [, ...cell] of near) {
      const place = `(${cell.join(', ')})`
      if ((this.chests.get(place) ?? 'Invalid') === 'Invalid') this.chests.set(place, 'Unknown')
    }
    for (const place of [...this.chests.keys()].slice(0, -MOST_CHESTS)) this.chests.delete(place)
    return Object.fromEntries(this.chests)
  }
}

/** @type {WeakMap<Session, Scene>} */
const known = new WeakMap()

/**
 * @param {Session} session
 * @param {boolean} [afresh]
 */
function sceneOf(session, afresh) {
  const scene = known.get(session) ?? new Scene(session)
  known.set(session, scene)
  if (afresh) scene.forget()
  return scene
}

module.exports = { sceneOf }
