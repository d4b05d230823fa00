// The game state, and the events that tell of its changes.
const { silkTouchOn } = require('../interaction/dig-time')
const { Ground } = require('../navigation/ground-height')

const NEAR = 32
const DROPS_NEAR = 16
const MOST_ENTITIES = 32
const WORN = { head: 5, chest: 6, legs: 7, feet: 8, off_hand: 45 }
const CHECK_MS = 200
/** Mobs never stand still, so their moves alone are told less often. */
const ENTITIES_MS = 2000

/** @param {Session} session @returns {Wire.GameState} */
function stateOf(session) {
  const { bot, chunks } = session
  const feet = bot.entity.position.floored()
  const biome = bot.registry.biomes[bot.world.getBiome(feet)]
  return {
    time: new Date().toISOString(),
    ...ownState(session),
    underground: new Ground(chunks.terrain()).isBelow(feet),
    drops_nearby: Object.values(bot.entities).filter(
      ({ name, position }) => name === 'item' && position.distanceTo(feet) <= DROPS_NEAR,
    ).length,
    time_of_day: bot.time.timeOfDay ?? 0,
    biome: String(biome?.name ?? '').replace('minecraft:', ''),
    entities: entitiesOf(session)
      .filter(({ distance }) => distance <= NEAR)
      .slice(0, MOST_ENTITIES),
  }
}

/** @param {Session} session */
function ownState({ bot, knownNames, vitals }) {
  /** @type {Record<string, number>} */
  const inventory = {}
  /** @type {Record<string, number>} */
  const toolUses = {}
  /** @type {Record<string, number>} */
  const silkTouchUses = {}
  const items = (bot.currentWindow ?? bot.inventory).items()
  for (const item of [...items, bot.inventory.slots[WORN.off_hand]].filter(Boolean)) {
    inventory[item.name] = (inventory[item.name] ?? 0) + item.count
    const uses = usesLeft(item)
    if (uses !== null) toolUses[item.name] = (toolUses[item.name] ?? 0) + uses
    if (uses !== null && silkTouchOn(bot, item))
      silkTouchUses[item.name] = (silkTouchUses[item.name] ?? 0) + uses
  }
  const worn = Object.entries(WORN).map(([place, slot]) => [place, bot.inventory.slots[slot]?.name])
  return {
    version: bot.version,
    dimension: String(bot.game.dimension).replace('minecraft:', ''),
    game_mode: bot.game.gameMode,
    position: rounded(bot.entity.position),
    health: Math.round(bot.health * 10) / 10,
    food: bot.food,
    oxygen: vitals.oxygen,
    inventory,
    used_slots: items.length,
    tool_uses: toolUses,
    silk_touch_uses: silkTouchUses,
    carries_food: Object.keys(inventory).some((name) => knownNames.foods.has(name)),
    held_item: bot.heldItem?.name ?? null,
    equipment: Object.fromEntries(worn.filter(([, name]) => name)),
    on_ground: Boolean(bot.entity.onGround),
    in_water: Boolean(bot.entity.isInWater),
    in_lava: Boolean(bot.entity.isInLava),
  }
}

/**
 * Every living player and mob that the server shows, nearest first.
 * @param {Session} session
 * @returns {Wire.Entity[]}
 */
function entitiesOf(session) {
  const { bot, drops, knownNames } = session
  return Object.values(bot.entities)
    .filter((entity) => {
      const lives = entity.type === 'player' ? entity.username : knownNames.living.has(entity.name)
      return lives && entity !== bot.entity && !drops.hasDied(entity.id)
    })
    .map((entity) => ({
      id: entity.id,
      name: entity.username ?? entity.name,
      kind: kindOf(session, entity),
      position: rounded(entity.position),
      distance: Math.round(entity.position.distanceTo(bot.entity.position) * 10) / 10,
    }))
    .sort((a, b) => a.distance - b.distance)
}

/** @type {(session: Session, entity: any) => Wire.Entity['kind']} */
const kindOf = (session, entity) =>
  entity.type === 'player' ? 'player' : session.mobs.isHostile(entity) ? 'hostile' : 'mob'

/**
 * @param {any} item
 * @returns {number | null} null for an item that does not wear
 */
function usesLeft(item) {
  return item?.maxDurability ? item.maxDurability - (item.durabilityUsed ?? 0) : null
}

/** @param {Vec3} position */
function rounded({ x, y, z }) {
  // Down, so that the rounded place lies in the same block.
  const round = (/** @type {number} */ value) => Math.floor(value * 1000 + 1e-4) / 1000
  return { x: round(x), y: round(y), z: round(z) }
}

/**
 * Sends a `state` event whenever the state has changed, for as long as the session lasts.
 * @param {Session} session
 */
function publishState(session) {
  let [own, others, othersAt] = ['', '', 0]
  /** @type {NodeJS.Timeout | undefined} */
  let timer
  const checkSoon = () => {
    if (!timer) timer = setTimeout(check, CHECK_MS)
  }
  session.bot.on('move', checkSoon)
  session.bot._client.on('packet', checkSoon)
  function check() {
    timer = undefined
    if (!session.joined) return
    const before = own + others
    own = JSON.stringify(ownState(session))
    if (performance.now() - othersAt > ENTITIES_MS) {
      others = JSON.stringify(entitiesOf(session).slice(0, MOST_ENTITIES))
      othersAt = performance.now()
    }
    if (own + others !== before) session.events.add('state', { state: stateOf(session) })
  }
}

module.exports = { entitiesOf, publishState, stateOf, usesLeft }
