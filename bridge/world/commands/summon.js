const { data } = require('../data/registry')
const { translate } = require('../data/text')
const { DroppedItem } = require('../entities/dropped-item')
const { Mob } = require('../entities/mob')
const { readPoint, readResource } = require('./arguments')
const { traitsFrom } = require('./mob-traits')
const { stackFromTag } = require('./nbt-views')
const { failure } = require('./reader')
const { numberIn, readCompound } = require('./snbt')

const MOB_KINDS = /^(hostile|animal|passive|mob|ambient|water_creature)$/

/** @param {Game} game @param {Vec3} position @param {Compound} nbt */
function makeItem(game, position, nbt) {
  const stack = stackFromTag(nbt.Item)
  if (!stack) return null
  const item = new DroppedItem(game, position, stack)
  item.pickupDelay = Math.max(0, numberIn(nbt.PickupDelay) ?? 0)
  item.age = numberIn(nbt.Age) ?? 0
  return item
}

/** @param {Game} game @param {string} type @param {Vec3} position @param {Compound} nbt */
function makeMob(game, type, position, nbt) {
  if (!MOB_KINDS.test(data.entitiesByName[type].type)) return null
  const mob = new Mob(game, type, position)
  mob.noAI = Boolean(numberIn(nbt.NoAI))
  mob.invulnerable = Boolean(numberIn(nbt.Invulnerable))
  mob.health = Math.max(0, Math.min(mob.maxHealth, numberIn(nbt.Health) ?? Infinity))
  mob.traits = traitsFrom(mob, nbt)
  mob.showState()
  return mob
}

/** @type {Command} */
function summon(reader, source) {
  const { game } = source
  const type = readResource(reader, 'entity_type', (name) =>
    Object.hasOwn(data.entitiesByName, name),
  )
  const position = reader.more ? readPoint(reader, source) : source.position.clone()
  const nbt = reader.more ? reader.argument(() => readCompound(reader)) : {}
  reader.end()
  const entity =
    type === 'item' ? makeItem(game, position, nbt) : makeMob(game, type, position, nbt)
  if (!entity) throw failure('commands.summon.failed')
  if (Array.isArray(nbt.Tags)) entity.tags = nbt.Tags.filter((tag) => typeof tag === 'string')
  game.add(entity)
  return translate('commands.summon.success', entity.name)
}

module.exports = { summon }
