const { toWire } = require('../data/stacks')
const { chunkKeyAt } = require('../geometry')

/** Relative moves count in 4096ths of a block, and must fit 16 bits. */
const STEPS_PER_BLOCK = 4096

/** @param {number} degrees */
const angle = (degrees) => (Math.floor((degrees * 256) / 360) << 24) >> 24

/** @param {Entity} entity */
function velocityOf({ velocity }) {
  const [x, y, z] = velocity
    .toArray()
    .map((v) => Math.trunc(Math.max(-3.9, Math.min(3.9, v)) * 8000))
  return { x, y, z }
}

/** @param {Entity} entity @param {(slot: number) => boolean} wanted */
function equipmentOf(entity, wanted) {
  const all = entity.equipment().map((stack, slot) => ({ slot, item: toWire(stack) }))
  return { entityId: entity.id, equipments: all.filter(({ slot }) => wanted(slot)) }
}

/** @param {Player} player @param {Entity} entity */
function introduce(player, entity) {
  player.send('spawn_entity', {
    entityId: entity.id,
    objectUUID: entity.uuid,
    type: entity.info.id,
    ...entity.sent.position,
    pitch: angle(entity.pitch),
    yaw: angle(entity.yaw),
    headPitch: angle(entity.yaw),
    objectData: entity.objectData,
    velocity: velocityOf(entity),
  })
  const metadata = [...entity.metadata.values()]
  if (metadata.length > 0) player.send('entity_metadata', { entityId: entity.id, metadata })
  const worn = entity.equipment()
  if (worn.some(Boolean))
    player.send(
      'entity_equipment',
      equipmentOf(entity, (slot) => !!worn[slot]),
    )
}

/** @param {Player} player @param {Entity} entity */
function forget(player, entity) {
  entity.watchers.delete(player)
  player.send('entity_destroy', { entityIds: [entity.id] })
}

/** @param {Entity} entity */
function sendMovement(entity) {
  const { id: entityId, game, position, sent, onGround, watchers } = entity
  const [yaw, pitch] = [angle(entity.yaw), angle(entity.pitch)]
  const before = sent.position.toArray()
  const [dX, dY, dZ] = position
    .toArray()
    .map(
      (at, axis) => Math.round(at * STEPS_PER_BLOCK) - Math.round(before[axis] * STEPS_PER_BLOCK),
    )
  const turned = yaw !== sent.yaw || pitch !== sent.pitch
  if (onGround !== sent.onGround || Math.max(Math.abs(dX), Math.abs(dY), Math.abs(dZ)) > 32767) {
    const { x: dx, y: dy, z: dz } = entity.velocity
    const whole = {
      entityId,
      ...position,
      dx,
      dy,
      dz,
      yaw: entity.yaw,
      pitch: entity.pitch,
      onGround,
    }
    game.broadcast('sync_entity_position', whole, watchers)
  } else if (turned) {
    game.broadcast('entity_move_look', { entityId, dX, dY, dZ, yaw, pitch, onGround }, watchers)
  } else if (dX || dY || dZ) {
    game.broadcast('rel_entity_move', { entityId, dX, dY, dZ, onGround }, watchers)
  }
  if (yaw !== sent.yaw) game.broadcast('entity_head_rotation', { entityId, headYaw: yaw }, watchers)
  Object.assign(sent, { position: position.clone(), yaw, pitch, onGround })
}

/** @param {Entity} entity */
function sendChanges(entity) {
  const { id: entityId, sent } = entity
  if (entity.jolted || sent.ticks % entity.syncEveryTicks === 0) sendMovement(entity)
  sent.ticks++
  if (entity.pushed) entity.tell('entity_velocity', { entityId, velocity: velocityOf(entity) })
  entity.jolted = entity.pushed = false
  if (entity.changedMetadata.size > 0) {
    const metadata = [...entity.changedMetadata].map((name) => entity.metadata.get(name))
    entity.tell('entity_metadata', { entityId, metadata })
    entity.changedMetadata.clear()
  }
  const worn = entity.equipment()
  /** @param {number} slot */
  const changed = (slot) => worn[slot] !== (sent.equipment[slot] ?? null)
  if (worn.some((_, slot) => changed(slot))) {
    entity.game.broadcast('entity_equipment', equipmentOf(entity, changed), entity.watchers)
    sent.equipment = worn
  }
}

/** @param {Game} game @param {Entity} entity */
function updateWatchers(game, entity) {
  const chunk = chunkKeyAt(entity.position)
  // A watcher who has respawned is a new player on the same connection, and must forget first.
  for (const player of entity.watchers) if (!game.players.has(player)) forget(player, entity)
  for (const player of game.players) {
    const sees = player !== entity && player.view.chunks.has(chunk)
    if (sees === entity.watchers.has(player)) continue
    if (sees) {
      entity.watchers.add(player)
      introduce(player, entity)
    } else forget(player, entity)
  }
}

/** @param {Game} game */
function install(game) {
  game.everyTick(() => {
    for (const entity of game.entities.values()) {
      sendChanges(entity)
      updateWatchers(game, entity)
    }
    for (const player of game.players) player.sendHealth()
  })
}

module.exports = { install }
