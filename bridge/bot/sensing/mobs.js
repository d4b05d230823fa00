// What can be told of a mob by looking at it: its age, its owner, and what it is about to do.
const { SIDES, cellOf, cross, harmIn, landingHeight } = require('../navigation/clearance')
const { clearLine, eyeOf } = require('./sight')
const { clock } = require('../time/clock')

/** Where the data names no fields, they have these places from 1.17 on, and one less before. */
const USUAL_KEYS = {
  living_entity_flags: 8,
  mob_flags: 15,
  baby: 16,
  swell_dir: 16,
  wool: 17,
  flags: 17,
}
const NAME_KEY = 2
/** Spiders are calm in bright light, and piglins when young or towards a player who wears gold. */
const OFTEN_NEUTRAL = new Set(['spider', 'cave_spider', 'piglin'])
const ARCHERS = new Set(['skeleton', 'stray', 'bogged', 'parched', 'pillager'])
const PETS = new Set(['wolf', 'cat', 'parrot'])
const MOUNTS = /horse$|^(donkey|mule|camel)$|llama$/
const BITS = { aggressive: 0x04, usingItem: 0x01, tamePet: 0x04, tameMount: 0x02, sheared: 0x10 }
const SIGHT_RANGE = 24
/** An animal that can walk this far is taken to be wild. */
const WIDEST_PEN = 48
const HIGHEST_DROP = 3

/** @param {Bot} bot @param {any} mob @param {keyof typeof USUAL_KEYS} field */
function fieldOf({ registry }, mob, field) {
  const keys = registry.entitiesByName[mob.name]?.metadataKeys
  const key = keys?.indexOf(field) ?? USUAL_KEYS[field] - Number(registry.version['<']('1.17'))
  return mob.metadata?.[key]
}

class Mobs {
  /** When each began to draw its bow, or to swell. @type {WeakMap<object, number>} */
  #windingSince = new WeakMap()

  /** @param {Session} session */
  constructor(session) {
    this.session = session
  }

  listen() {
    const { bot } = this.session
    bot.on('entityUpdate', (mob) => {
      const isWinding =
        mob.name === 'creeper'
          ? fieldOf(bot, mob, 'swell_dir') === 1
          : ARCHERS.has(mob.name) && fieldOf(bot, mob, 'living_entity_flags') & BITS.usingItem
      if (!isWinding) this.#windingSince.delete(mob)
      else if (!this.#windingSince.has(mob)) this.#windingSince.set(mob, clock.now())
    })
  }

  /** Whether it is going for a target. @param {any} mob */
  isAggressive(mob) {
    return Boolean(fieldOf(this.session.bot, mob, 'mob_flags') & BITS.aggressive)
  }

  /** Whether it means harm now. @param {any} mob */
  isHostile(mob) {
    if (!this.session.knownNames.hostile.has(mob.name)) return false
    return !OFTEN_NEUTRAL.has(mob.name) || this.isAggressive(mob)
  }

  /** Seconds for which its bow has been drawn, or its fuse lit. @param {any} mob */
  windUp(mob) {
    const since = this.#windingSince.get(mob)
    return since === undefined ? null : (clock.now() - since) / 1000
  }

  /** @param {any} mob @param {Terrain} terrain */
  isVisible({ position: { x, y, z }, height }, terrain) {
    return clearLine(terrain, eyeOf(this.session.bot), [x, y + height * 0.85, z])
  }

  /** Nearest first. @param {Wire.MobsRequest} request @returns {Wire.Mob[]} */
  describe({ within }) {
    const { bot, chunks, danger, drops, knownNames } = this.session
    const terrain = chunks.terrain()
    return Object.values(bot.entities)
      .filter((mob) => mob.type !== 'player' && knownNames.living.has(mob.name))
      .map((mob) => ({ mob, distance: mob.position.distanceTo(bot.entity.position) }))
      .filter(({ mob, distance }) => distance <= within && !drops.hasDied(mob.id))
      .sort((a, b) => a.distance - b.distance)
      .map(({ mob, distance }) => {
        const visible = distance <= SIGHT_RANGE && this.isVisible(mob, terrain)
        const wool = mob.name === 'sheep' ? (fieldOf(bot, mob, 'wool') ?? 0) : null
        const tame = PETS.has(mob.name) ? BITS.tamePet : MOUNTS.test(mob.name) ? BITS.tameMount : 0
        return {
          ...{ id: mob.id, name: mob.name, position: mob.position, distance, visible },
          hostile: this.isHostile(mob),
          threatens: visible && danger.threatens(mob, distance),
          archer: ARCHERS.has(mob.name),
          wind_up: this.windUp(mob),
          young: fieldOf(bot, mob, 'baby') === true,
          named: Boolean(mob.metadata?.[NAME_KEY]),
          tamed: Boolean(fieldOf(bot, mob, 'flags') & tame),
          fleece: wool === null || wool & BITS.sheared ? null : wool & 15,
        }
      })
  }
}

/** Whether it is shut in, by fences or anything else. It opens no gate. @type {Handler<'penned'>} */
function penned({ bot, chunks }, { id }) {
  const position = bot.entities[id]?.position
  if (!position) return false
  const terrain = chunks.terrain()
  const { x, z } = position.floored()
  const height = landingHeight(terrain, x, z, position.y + 0.3) ?? position.y
  const open = [{ x, y: cellOf(height), z, height }]
  const seen = new Set()
  for (let from = open.pop(); from; from = open.pop()) {
    if (Math.max(Math.abs(from.x - x), Math.abs(from.z - z)) > WIDEST_PEN) return false
    for (const [heading, [dx, dz]] of SIDES.entries()) {
      const [toX, toZ] = [from.x + dx, from.z + dz]
      if (!terrain.at(toX, from.y, toZ).loaded) return false
      const step = cross(terrain, from, heading)
      if (!step || from.height - step.height > HIGHEST_DROP) continue
      const to = { x: toX, y: cellOf(step.height), z: toZ, height: step.height }
      const key = `${to.x},${to.y},${to.z}`
      if (!seen.has(key) && !harmIn(terrain, toX, toZ, step.height, step.height)) open.push(to)
      seen.add(key)
    }
  }
  return true
}

exports.Mobs = Mobs
exports.penned = penned
