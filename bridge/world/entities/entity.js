const { randomUUID } = require('node:crypto')
const { Vec3 } = require('vec3')
const { data } = require('../data/registry')

/** Anything that is in the world and is not a block. */
class Entity {
  /** @type {string} */ uuid = randomUUID()
  /** In blocks a tick. */
  velocity = new Vec3(0, 0, 0)
  yaw = 0
  pitch = 0
  onGround = false
  age = 0
  removed = false
  /** @type {string[]} */ tags = []
  /** The spawn packet's extra number, whose meaning depends on the type. */
  objectData = 0
  /** How often watchers hear where it is. */
  syncEveryTicks = 3
  /** Its course changed sharply, so watchers hear of it this tick. */
  jolted = false
  /** It was knocked, so its velocity is sent this tick. */
  pushed = false
  /** @type {Set<Player>} */ watchers = new Set()
  /** @type {Map<string, {key: number, type: string, value: unknown}>} */ metadata = new Map()
  /** @type {Set<string>} */ changedMetadata = new Set()
  /** @type {Items} */ sentEquipment = []
  /** @type {{position: Vec3, height: number, revision: number, names: Set<string>} | undefined} */
  touched

  /** @param {Game} game @param {string} type @param {Vec3} position */
  constructor(game, type, position, id = ++game.lastEntityId) {
    this.id = id
    this.game = game
    this.type = type
    this.info = data.entitiesByName[type]
    this.name = this.info.displayName
    this.width = this.info.width ?? 0
    this.height = this.info.height ?? 0
    this.position = position
    /** What the watchers last heard. */
    this.sent = { position: position.clone(), yaw: 0, pitch: 0, onGround: false, ticks: 0 }
  }

  /** @returns {Box} */
  box({ x, y, z } = this.position) {
    const half = this.width / 2
    return [x - half, y, z - half, x + half, y + this.height, z + half]
  }

  /** Main hand, off hand, then armour from the feet up. @returns {Items} */
  equipment() {
    return []
  }

  /**
   * Sets a metadata field. As in the game, a value still at its default is never sent.
   * @param {string} name @param {string} type @param {unknown} value @param {unknown} [initial]
   */
  show(name, type, value, initial) {
    if ((this.metadata.get(name)?.value ?? initial) === value) return
    this.metadata.set(name, { key: this.info.metadataKeys?.indexOf(name) ?? 0, type, value })
    this.changedMetadata.add(name)
  }

  /** Sends to all who can see it. @param {string} name @param {object} params */
  tell(name, params) {
    this.game.broadcast(name, params, this.watchers)
  }

  /** @param {number} entityStatus one of the game's entity events */
  signal(entityStatus) {
    this.tell('entity_status', { entityId: this.id, entityStatus })
  }

  /** @param {Vec3} position */
  teleport(position, yaw = this.yaw, pitch = this.pitch) {
    Object.assign(this, { position: position.clone(), yaw, pitch, jolted: true })
    this.velocity = new Vec3(0, 0, 0)
  }

  tick() {
    this.age++
  }

  remove() {
    this.removed = true
    this.game.entities.delete(this.id)
    this.game.broadcast('entity_destroy', { entityIds: [this.id] }, this.watchers)
    this.watchers.clear()
  }
}

exports.Entity = Entity
