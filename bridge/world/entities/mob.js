const { speciesOf } = require('../data/mobs')
const { trackFall } = require('../rules/fall-damage')
const { Living } = require('./living')
const { advance, touching } = require('./physics')

const CORPSE_TICKS = 20
const VANISHED = 60
const STEP_HEIGHT = 0.6
const JUMP_SPEED = 0.42

/** A body that walks straight towards a goal. Rules decide where the goal is. */
class Mob extends Living {
  noAI = false
  /** @type {Vec3 | null} */ goal = null
  /** A multiple of its usual speed. */
  hurry = 1
  #deadTicks = 0

  /** @param {Game} game @param {string} type @param {Vec3} position */
  constructor(game, type, position) {
    super(game, type, position)
    this.species = speciesOf(type)
    this.health = this.maxHealth = this.species.health
  }

  tick() {
    super.tick()
    if (!this.alive && ++this.#deadTicks >= CORPSE_TICKS) {
      this.signal(VANISHED)
      return this.remove()
    }
    // Without AI a mob is not moved at all, even by gravity or a blow.
    if (this.noAI) return void this.velocity.set(0, 0, 0)
    const around = touching(this)
    const swimming = around.has('water') || around.has('lava')
    if (this.goal && this.alive) this.#steer(this.goal, swimming)
    this.#move(swimming)
  }

  /** @param {Vec3} goal @param {boolean} swimming */
  #steer(goal, swimming) {
    const { x, z } = goal.minus(this.position)
    const distance = Math.hypot(x, z)
    if (distance < 0.5) return
    const speed = this.species.speed * this.hurry
    const push = speed * (this.onGround && !swimming ? speed : 0.02)
    this.velocity.translate((x / distance) * push, 0, (z / distance) * push)
    this.yaw = (Math.atan2(-x, z) * 180) / Math.PI
  }

  /** @param {boolean} swimming */
  #move(swimming) {
    const { velocity, position: before } = this
    const drag = swimming ? 0.8 : 0.91 * (this.onGround ? 0.6 : 1)
    const hitWall = advance(this, STEP_HEIGHT)
    trackFall(this, this.position.y - before.y)
    const floating = this.type === 'zombie' ? -0.005 : 0.02
    velocity.y = swimming ? velocity.y * 0.8 + floating : (velocity.y - 0.08) * 0.98
    if (hitWall && this.goal && (this.onGround || swimming)) velocity.y = JUMP_SPEED
    for (const axis of /** @type {const} */ (['x', 'z'])) {
      velocity[axis] = Math.abs(velocity[axis]) < 0.003 ? 0 : velocity[axis] * drag
    }
  }
}

exports.Mob = Mob
