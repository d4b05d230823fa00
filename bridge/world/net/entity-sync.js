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

/** @param {Vec3} position */
const inSteps = (position) => position.scaled(STEPS_PER_BLOCK).round()

/** The pieces that differ from what is known. @param {Items} worn @param {Items} known */
const equipmentChanges = (worn, known) =>
  worn.flatMap((stack, slot) =>
    stack === (known[slot] ?? null) ? [] : { slot, item: toWire(stack) },
  )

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
  const equipments = equipmentChanges(entity.equipment(), [])
  if (equipments.length > 0) player.send('entity_equipment', { entityId: entity.id, equipments })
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
  const [dX, dY, dZ] = inSteps(position).minus(inSteps(sent.position)).toArray()
  const turned = yaw !== sent.yaw || pitch !== sent.pitch
  if (onGround !== sent.onGround || Math.max(Math.abs(dX), Math.abs(dY), Math.abs(dZ)) > 32767) {
    const { x: dx, y: dy, z: dz } = entity.velocity
    const place = { ...position, yaw: entity.yaw, pitch: entity.pitch, onGround }
    game.broadcast('sync_entity_position', { entityId, ...place, dx, dy, dz }, watchers)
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
  const entityId = entity.id
  if (entity.jolted) sendMovement(entity)
  if (entity.pushed) entity.tell('entity_velocity', { entityId, velocity: velocityOf(entity) })
  entity.jolted = entity.pushed = false
  if (entity.changedMetadata.size > 0) {
    const metadata = [...entity.changedMetadata].map((name) => entity.metadata.get(name))
    entity.tell('entity_metadata', { entityId, metadata })
    entity.changedMetadata.clear()
  }
  const worn = entity.equipment()
  const equipments = equipmentChanges(worn, entity.sentEquipment)
  if (equipments.length > 0) {
    entity.game.broadcast('entity_equipment', { entityId, equipments }, entity.watchers)
    entity.sentEquipment = worn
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
      // Players move in a frozen world too.
      if (!game.isRunning) entity.jolted ||= entity.type === 'player'
      else if (entity.sent.ticks++ % entity.syncEveryTicks === 0) entity.jolted = true
    }
  })
  game.everyClientUpdate(() => {
    for (const entity of game.entities.values()) {
      sendChanges(entity)
      updateWatchers(game, entity)
    }
    for (const player of game.players) player.sendHealth()
  })
}

module.exports = { install }
