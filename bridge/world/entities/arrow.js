const { Vec3 } = require('vec3')
const { between, spread } = require('../data/chance')
const { MIN_Y, grown, overlaps } = require('../geometry')
const { hurt } = require('../rules/damage')
const { Entity } = require('./entity')
const { stow } = require('./inventory')
const { Living } = require('./living')
const { fluidAt } = require('./physics')
const { entryInto, firstHit } = require('./sight')

const STUCK_TICKS = 1200
const GRAVITY = 0.05
const HIT_MARGIN = 0.3
const SCATTER = 0.0172275

class Arrow extends Entity {
  syncEveryTicks = 20
  /** For each block a tick of its speed. */
  damage = 2
  critical = false
  canBePickedUp = false
  /** @type {{cell: Vec3, since: number} | null} */ #stuck = null

  /** @param {Living} shooter @param {Vec3} direction @param {number} speed @param {number} inaccuracy */
  constructor(shooter, direction, speed, inaccuracy) {
    super(shooter.game, 'arrow', shooter.eyes.offset(0, -0.1, 0))
    this.shooter = shooter
    this.objectData = shooter.id
    const [x, y, z] = [0, 0, 0].map(() => spread(SCATTER * inaccuracy))
    this.velocity = direction.unit().offset(x, y, z).scaled(speed)
  }

  tick() {
    super.tick()
    if (this.position.y < MIN_Y - 64) return this.remove()
    if (!this.#stuck) return this.#fly()
    if (this.age - this.#stuck.since >= STUCK_TICKS) return this.remove()
    if (this.game.block(this.#stuck.cell).shapes.length === 0) this.#stuck = null
    else if (this.canBePickedUp) this.#offerToPlayers()
  }

  #fly() {
    const { game, position, velocity } = this
    const end = position.plus(velocity)
    const wall = firstHit(game, position, end)
    let [victim, share] = [/** @type {Living | null} */ (null), wall?.share ?? 1]
    for (const other of game.entities.values()) {
      if (!(other instanceof Living) || !other.alive || other === this.shooter) continue
      const entry = entryInto(grown(other.box(), HIT_MARGIN), position, end)
      if (entry < share) [victim, share] = [other, entry]
    }
    if (victim && velocity.norm() > 0.5) return this.#strike(victim)
    this.position = position.plus(velocity.scaled((wall?.share ?? 1) * 0.999))
    if (wall) {
      this.#stuck = { cell: wall.cell, since: this.age }
      this.velocity = new Vec3(0, 0, 0)
      this.jolted = true
      return
    }
    velocity.scale(fluidAt(game, this.position) === 'water' ? 0.6 : 0.99).translate(0, -GRAVITY, 0)
  }

  /** @param {Living} victim */
  #strike(victim) {
    let damage = Math.ceil(this.velocity.norm() * this.damage)
    if (this.critical) damage += between(0, Math.floor(damage / 2) + 1)
    const harm = { type: 'arrow', attacker: this.shooter, projectile: this }
    if (hurt(victim, damage, harm)) return this.remove()
    this.velocity.scale(-0.1)
    this.jolted = this.pushed = true
  }

  #offerToPlayers() {
    for (const player of this.game.players) {
      if (!player.alive || !overlaps(grown(player.box(), 1, 0.5), this.box())) continue
      if (stow(player, { name: 'arrow', count: 1 })) continue
      const pickup = { collectedEntityId: this.id, collectorEntityId: player.id }
      this.tell('collect', { ...pickup, pickupItemCount: 1 })
      return this.remove()
    }
  }
}

exports.Arrow = Arrow
