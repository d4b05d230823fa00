const { speciesOf } = require('../data/mobs')
const { COLOURS } = require('../data/registry')
const { toNbt } = require('../data/text')
const { trackFall } = require('../rules/fall-damage')
const { Living } = require('./living')
const { advance, touching } = require('./physics')

const CORPSE_TICKS = 20
const VANISHED = 60
const STEP_HEIGHT = 0.6
const JUMP_SPEED = 0.42
const CLIMBING_SPEED = 0.2
const WAYPOINT_RADIUS = 0.5
const [AGGRESSIVE, TAME, SHEARED] = [0x04, 0x04, 0x10]

/** A body that walks along a path, or straight towards a goal. Rules decide where it goes. */
class Mob extends Living {
  noAI = false
  /** @type {Traits} */ traits = {}
  /** @type {Vec3 | null} */ goal = null
  /** @type {Vec3[]} the places to pass first, the next one last */ path = []
  /** @type {Player | null} whom it is after */ target = null
  /** A multiple of its usual speed. */
  hurry = 1
  /** @type {Items} */ #held
  #deadTicks = 0
  /** The terrain's revision when it last stood still. */
  #restedAt = -1

  /** @param {Game} game @param {string} type @param {Vec3} position */
  constructor(game, type, position) {
    super(game, type, position)
    this.species = speciesOf(type)
    this.health = this.maxHealth = this.species.health
    this.#held = this.species.weapon ? [{ name: this.species.weapon, count: 1 }] : []
  }

  get isBaby() {
    return (this.traits.adultAt ?? 0) > this.game.gameTime
  }

  equipment() {
    return this.#held
  }

  stop() {
    this.goal = null
    this.path = []
  }

  /** @param {Vec3} point */
  face({ x, z }) {
    this.yaw = (Math.atan2(this.position.x - x, z - this.position.z) * 180) / Math.PI
  }

  /** @param {Vec3} position */
  teleport(position, yaw = this.yaw, pitch = this.pitch) {
    super.teleport(position, yaw, pitch)
    this.#restedAt = -1
    this.path = []
  }

  showState() {
    super.showState()
    const { traits, info, isBaby } = this
    this.show('mob_flags', 'byte', this.target ? AGGRESSIVE : 0, 0)
    if (traits.customName && !this.metadata.has('custom_name'))
      this.show('custom_name', 'optional_component', toNbt(traits.customName))
    if (traits.tame) this.show('flags', 'byte', TAME)
    if (traits.adultAt !== undefined) {
      this.show('baby', 'boolean', isBaby, false)
      this.width = (info.width ?? 0) / (isBaby ? 2 : 1)
      this.height = (info.height ?? 0) / (isBaby ? 2 : 1)
    }
    if (this.type !== 'sheep') return
    const fleece = COLOURS.indexOf(traits.colour ?? 'white') | (traits.sheared ? SHEARED : 0)
    this.show('wool', 'byte', fleece, 0)
  }

  tick() {
    super.tick()
    if (!this.alive && ++this.#deadTicks >= CORPSE_TICKS) {
      this.signal(VANISHED)
      return this.remove()
    }
    // Without AI a mob is not moved at all, even by gravity or a blow.
    if (this.noAI) return void this.velocity.set(0, 0, 0)
    const { velocity, game } = this
    const aim = this.alive ? this.#nextPlace() : null
    const isStill = !aim && this.onGround && !velocity.x && !velocity.z && velocity.y <= 0
    if (isStill && this.#restedAt === game.terrain.revision) return
    const around = touching(this)
    const swimming = around.has('water') || around.has('lava')
    if (aim) this.#steer(aim, swimming)
    this.#move(aim, swimming)
    this.#restedAt = isStill && !swimming ? game.terrain.revision : -1
  }

  #nextPlace() {
    const { path, position } = this
    const next = path.at(-1)
    if (next && position.xzDistanceTo(next) < WAYPOINT_RADIUS + this.width / 4) path.pop()
    return path.at(-1) ?? this.goal
  }

  /** @param {Vec3} aim @param {boolean} swimming */
  #steer(aim, swimming) {
    const { x, z } = aim.minus(this.position)
    const distance = Math.hypot(x, z)
    if (distance < WAYPOINT_RADIUS) return
    const speed = this.species.speed * this.hurry
    const push = speed * (this.onGround && !swimming ? speed : 0.02)
    this.velocity.translate((x / distance) * push, 0, (z / distance) * push)
    this.face(aim)
  }

  /** @param {Vec3 | null} aim @param {boolean} swimming */
  #move(aim, swimming) {
    const { velocity, position: before } = this
    const drag = swimming ? 0.8 : 0.91 * (this.onGround ? 0.6 : 1)
    const hitWall = advance(this, STEP_HEIGHT)
    trackFall(this, this.position.y - before.y)
    const floating = this.species.undead ? -0.005 : 0.02
    velocity.y = swimming ? velocity.y * 0.8 + floating : (velocity.y - 0.08) * 0.98
    // A path goes round corners, which need no jump.
    const isBelowAim = aim && (this.path.length === 0 || aim.y > this.position.y + STEP_HEIGHT)
    if (hitWall && this.type === 'spider') velocity.y = CLIMBING_SPEED
    else if (hitWall && isBelowAim && (this.onGround || swimming)) velocity.y = JUMP_SPEED
    for (const axis of /** @type {const} */ (['x', 'z'])) {
      velocity[axis] = Math.abs(velocity[axis]) < 0.003 ? 0 : velocity[axis] * drag
    }
  }
}

exports.Mob = Mob
