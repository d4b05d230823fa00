const { blockOf } = require('../data/blocks')
const { DroppedItem } = require('../entities/dropped-item')
const { FallingBlock } = require('../entities/falling-block')
const { Mob } = require('../entities/mob')
const { toVec3 } = require('../geometry')

const COMMON_FIELDS = ['type', 'uuid', 'yaw', 'pitch', 'age', 'tags']
const LIVING_FIELDS = ['health', 'absorption', 'air', 'fireTicks', 'fallDistance']
const PLAYER_FIELDS = ['name', 'gameMode', 'food', 'saturation', 'exhaustion', 'selected']

/** @param {any} from @param {string[]} fields */
const pick = (from, fields) => Object.fromEntries(fields.map((field) => [field, from[field]]))

/** @param {Player} player @returns {any} */
function savePlayer(player) {
  const fields = [...COMMON_FIELDS, ...LIVING_FIELDS, ...PLAYER_FIELDS]
  return {
    ...pick(player, [
      ...fields,
      'position',
      'spawnPoint',
      'spawnsAtBed',
      'inventory',
      'enderItems',
    ]),
    effects: [...player.effects],
  }
}

/** @param {Player} player @param {any} saved */
function restorePlayer(player, saved) {
  Object.assign(player, pick(saved, [...COMMON_FIELDS, ...LIVING_FIELDS, ...PLAYER_FIELDS]))
  player.position = toVec3(saved.position)
  player.spawnPoint = saved.spawnPoint && toVec3(saved.spawnPoint)
  player.spawnsAtBed = Boolean(saved.spawnsAtBed)
  player.effects = new Map(saved.effects)
  // In place, because the player's windows look into this array.
  Object.assign(player.inventory, saved.inventory)
  Object.assign(player.enderItems, saved.enderItems)
}

/** @param {Entity} entity @returns {any} null for what is not saved this way */
function saveEntity(entity) {
  const common = pick(entity, [...COMMON_FIELDS, 'position', 'velocity'])
  if (entity instanceof DroppedItem) return { ...common, ...pick(entity, ['stack', 'pickupDelay']) }
  if (entity instanceof FallingBlock) return { ...common, objectData: entity.objectData }
  if (!(entity instanceof Mob) || !entity.alive) return null
  return { ...common, ...pick(entity, [...LIVING_FIELDS, 'noAI', 'invulnerable', 'traits']) }
}

/** @param {Game} game @param {Vec3} position @param {any} saved */
function recreate(game, position, { type, stack, objectData }) {
  if (type === 'item') return new DroppedItem(game, position, stack)
  if (type === 'falling_block') return new FallingBlock(game, position, blockOf(objectData))
  return new Mob(game, type, position)
}

/** @param {Game} game @param {any} saved */
function restoreEntity(game, saved) {
  const position = toVec3(saved.position)
  const entity = recreate(game, position, saved)
  game.add(Object.assign(entity, saved, { position, velocity: toVec3(saved.velocity) }))
  if (entity instanceof Mob) entity.showState()
}

module.exports = { savePlayer, restorePlayer, saveEntity, restoreEntity }
