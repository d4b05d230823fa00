const { EventEmitter } = require('node:events')
const { blockOf, withProps } = require('./data/blocks')
const { toNbt } = require('./data/text')
const { Living } = require('./entities/living')
const { Mob } = require('./entities/mob')
const { FACES, chunkKey } = require('./geometry')
const { guarded } = require('./log')
const { frame } = require('./net/frames')
const { Pacer } = require('./pacing/pacer')
const { Parking } = require('./entities/parking')
const { BlockUpdates } = require('./terrain/block-updates')
const { Terrain } = require('./terrain/terrain')

const SPAWN_CHUNK_RADIUS = 2

/**
 * All the state of one world, and the hooks that its rules hang on.
 * @extends {EventEmitter<GameEvents>}
 */
class Game extends EventEmitter {
  /** @type {Set<Player>} */ players = new Set()
  /** @type {Map<number, Entity>} */ entities = new Map()
  /** @type {Entity[]} those that this tick moves on: players, and others if loaded */ active = []
  /** @type {Map<string, Container>} by position */ containers = new Map()
  /** @type {Map<string, any>} saved players who are offline, by name */ absent = new Map()
  /** @type {Set<string>} lower-case names */ ops = new Set()
  /** @type {Set<string>} lower-case names */ muted = new Set()
  /** @type {Map<string, string>} reasons, by lower-case name */ bans = new Map()
  /** @type {Set<number>} */ forcedChunks = new Set()
  /** @type {Set<number>} chunks that have been given their animals */ populatedChunks = new Set()
  /** @type {Record<string, boolean | number>} */ gamerules = { ...require('./data/gamerules') }
  difficulty = 'easy'
  gameTime = 0
  dayTime = 0
  frozen = false
  /** Ticks that `tick step` has yet to run. */
  stepsLeft = 0
  /** Whether the present tick moves the world on, and not only the players. */
  isRunning = true
  lastEntityId = 0
  /** Ticks since the start. Unlike `gameTime`, it counts on while the game is frozen. */
  ticks = 0
  averageTickMs = 0

  /** @type {Map<string, ((player: Player, packet: any) => void)[]>} */ packetHandlers = new Map()
  /** @type {((use: BlockUse) => boolean)[]} the first to return true ends the click */
  blockUses = []
  /** @type {((use: BlockUse) => boolean)[]} tried when the block itself did not respond */
  itemUses = []
  /** @type {((use: MobUse) => boolean)[]} the first to return true ends the click */
  mobUses = []
  /** @type {Set<number> | null} */ #simulatedChunks = null
  /** @type {(() => void)[]} */ #steps = []
  /** @type {(() => void)[]} */ #updates = []
  /** @type {Map<string, ((mob: Mob) => void)[]>} by type */ #mobSteps = new Map()

  /** @param {Settings} settings @param {TerrainGenerator} generator */
  constructor(settings, generator) {
    super()
    this.settings = settings
    this.generator = generator
    this.spawn = generator.spawn
    Object.assign(this.gamerules, generator.gamerules)
    this.terrain = new Terrain(generator)
    this.updates = new BlockUpdates(this)
    this.pacer = new Pacer(this)
    this.parking = new Parking(this)
  }

  /** Runs every tick, in the order added, even while the game is frozen. @param {() => void} step */
  everyTick(step) {
    this.#steps.push(step)
  }

  /** Runs every tick unless the game is frozen. @param {() => void} step */
  everyWorldTick(step) {
    this.everyTick(() => this.isRunning && step())
  }

  /** Tells clients of changes: after each tick, and in lockstep after a command. @param {() => void} step */
  everyClientUpdate(step) {
    this.#updates.push(step)
  }

  /** Runs for each living player; freezing never stops players. @param {(player: Player) => void} step */
  everyPlayerTick(step) {
    this.everyTick(() => {
      for (const player of this.players) if (player.alive) step(player)
    })
  }

  /** Runs for each player and active mob that is alive. @param {(being: Living) => void} step */
  everyLivingTick(step) {
    this.everyTick(() => {
      for (const being of this.active)
        if (being instanceof Living && being.alive && !being.removed) step(being)
    })
  }

  /**
   * Runs for each active mob of these types that is alive and has its AI.
   * @param {string[]} types @param {(mob: Mob) => void} step
   */
  everyMobTick(types, step) {
    if (this.#mobSteps.size === 0) {
      this.everyWorldTick(() => {
        for (const mob of this.active) {
          if (!(mob instanceof Mob) || mob.noAI) continue
          for (const each of this.#mobSteps.get(mob.type) ?? []) {
            if (mob.alive && !mob.removed) each(mob)
          }
        }
      })
    }
    for (const type of types) this.#mobSteps.set(type, [...(this.#mobSteps.get(type) ?? []), step])
  }

  /** @param {string} name @param {(player: Player, packet: any) => void} handler */
  onPacket(name, handler) {
    this.packetHandlers.set(name, [...(this.packetHandlers.get(name) ?? []), handler])
  }

  /**
   * For packets that act on the world, which count only from a living player who has loaded it.
   * @param {string} name @param {(player: Player, packet: any) => void} handler
   */
  onAction(name, handler) {
    this.onPacket(name, (player, packet) => {
      if (player.alive && player.loaded) handler(player, packet)
    })
  }

  /** @param {{frozen?: boolean}} [options] */
  tick({ frozen = this.frozen && this.stepsLeft === 0 } = {}) {
    const start = performance.now()
    this.ticks++
    this.isRunning = !frozen
    for (const step of this.#steps) guarded('ticking', step)
    this.updateClients()
    if (this.stepsLeft > 0) this.stepsLeft--
    this.averageTickMs += (performance.now() - start - this.averageTickMs) / 100
  }

  updateClients() {
    this.parking.wake()
    for (const step of this.#updates) guarded('updating clients', step)
  }

  /** @param {{x: number, y: number, z: number}} position any point inside the block */
  block({ x, y, z }) {
    return blockOf(this.terrain.get(Math.floor(x), Math.floor(y), Math.floor(z)))
  }

  /** @param {Vec3} position @param {string} side */
  blockBeside(position, side) {
    return this.block(position.plus(FACES[side]))
  }

  /** @param {Vec3} position @param {Props} changes to the block that is there */
  setProps(position, changes) {
    this.setBlock(position, withProps(this.block(position), changes))
  }

  /** @param {Vec3} position @param {Block} block @returns {boolean} whether anything changed */
  setBlock(position, block) {
    const before = this.block(position)
    if (!this.terrain.set(position.x, position.y, position.z, block.state)) return false
    if (before.name !== block.name) this.emit('blockReplaced', position, before, block)
    this.updates.spreadFrom(position)
    return true
  }

  /** @param {{x: number, z: number}} position */
  isLoaded({ x, z }) {
    const chunkX = Math.floor(x / 16)
    const chunkZ = Math.floor(z / 16)
    /** @param {Vec3} centre @param {number} radius */
    const within = (centre, radius) =>
      Math.abs(Math.floor(centre.x / 16) - chunkX) <= radius &&
      Math.abs(Math.floor(centre.z / 16) - chunkZ) <= radius
    if (this.forcedChunks.has(chunkKey(chunkX, chunkZ))) return true
    for (const { position } of this.players) {
      if (within(position, this.settings.viewDistance)) return true
    }
    return within(this.spawn, SPAWN_CHUNK_RADIUS)
  }

  /** The chunks that players see, in a fixed order. Plants grow and mobs spawn only there. */
  get simulatedChunks() {
    this.#simulatedChunks ??= new Set(
      [...this.players].flatMap(({ view }) => [...view.chunks]).sort((a, b) => a - b),
    )
    return this.#simulatedChunks
  }

  /** Call when a player has gained or lost chunks. */
  viewChanged() {
    this.#simulatedChunks = null
  }

  /** @template {Entity} T @param {T} entity */
  add(entity) {
    this.entities.set(entity.id, entity)
    return entity
  }

  /** @param {string} name */
  playerNamed(name) {
    return [...this.players].find((player) => player.name.toLowerCase() === name.toLowerCase())
  }

  /** @param {string} name @param {object} params @param {Iterable<Player>} [audience] */
  broadcast(name, params, audience = this.players) {
    let bytes
    for (const player of audience) {
      bytes ??= frame(name, params)
      player.connection.write(bytes)
    }
  }

  /** @param {Text} text @param {Iterable<Player>} [audience] */
  announce(text, audience) {
    this.broadcast('system_chat', { content: toNbt(text), isActionBar: false }, audience)
  }
}

exports.Game = Game
