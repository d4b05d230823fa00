const { Vec3 } = require('vec3')
const { jitter } = require('../data/chance')
const { data } = require('../data/registry')
const { toWire } = require('../data/stacks')
const { FACES, MIN_Y, grown, lookVector } = require('../geometry')
const { Entity } = require('./entity')
const { advance, obstaclesIn, touching } = require('./physics')

const LIFETIME_TICKS = 6000
const DROPPED_DELAY_TICKS = 10
const THROWN_DELAY_TICKS = 40
/** The pickup delay that never runs out. */
const NEVER = 32767
const FIREPROOF = /^netherite_|^ancient_debris$/

class DroppedItem extends Entity {
  // Clients are expected to work out an item's path themselves.
  syncEveryTicks = 20
  pickupDelay = DROPPED_DELAY_TICKS
  health = 5

  /** @param {Game} game @param {Vec3} position @param {Stack} stack */
  constructor(game, position, stack) {
    super(game, 'item', position)
    this.stack = stack
    this.name = data.itemsByName[stack.name].displayName
    this.hold(stack)
  }

  /** @param {Stack} stack */
  hold(stack) {
    this.stack = stack
    this.show('item', 'item_stack', toWire(stack))
  }

  tick() {
    super.tick()
    if (this.pickupDelay > 0 && this.pickupDelay !== NEVER) this.pickupDelay--
    if (this.age >= LIFETIME_TICKS || this.position.y < MIN_Y - 64) return this.remove()
    const resting = this.onGround && Math.hypot(this.velocity.x, this.velocity.z) < 0.003
    if (resting && (this.age + this.id) % 4 > 0) return
    const around = touching(this)
    if (around.has('cactus')) this.health--
    if (!FIREPROOF.test(this.stack.name))
      this.health -= around.has('lava') ? 4 : +around.has('fire')
    if (this.health <= 0) return this.remove()
    const before = this.velocity.clone()
    this.#move(around.has('water') || around.has('lava'))
    if (this.velocity.distanceSquared(before) > 0.01) this.jolted = true
  }

  /** @param {boolean} afloat */
  #move(afloat) {
    const { velocity } = this
    if (!afloat) velocity.y -= 0.04
    else if (velocity.y < 0.06) velocity.y += 0.0005
    if (obstaclesIn(this.game, grown(this.box(), -1e-6)).length > 0) this.#squeezeOut()
    else advance(this)
    const drag = 0.98 * (this.onGround ? 0.6 : 1) * (afloat ? 0.99 : 1)
    velocity.set(velocity.x * drag, velocity.y * 0.98, velocity.z * drag)
  }

  /** An item inside a block slips out by the nearest open side, or upwards. */
  #squeezeOut() {
    const cell = this.position.floored()
    const offCentre = this.position.minus(cell.offset(0.5, 0.5, 0.5))
    const open = Object.values(FACES).filter(
      (way) => way.y >= 0 && !this.game.block(cell.plus(way)).isCube,
    )
    const [way = FACES.up] = open.sort((a, b) => b.dot(offCentre) - a.dot(offCentre))
    this.velocity.update(way.scaled(0.15))
    this.position = this.position.plus(this.velocity)
    this.onGround = false
  }
}

/** Drops a stack with a small hop. @param {Game} game @param {Vec3} position @param {Stack} stack */
function dropAt(game, position, stack) {
  const item = game.add(new DroppedItem(game, position.clone(), stack))
  item.velocity = new Vec3(jitter(0.1), 0.2, jitter(0.1))
  return item
}

/** @param {Game} game @param {Vec3} cell @param {Stack} stack */
function dropFromBlock(game, cell, stack) {
  dropAt(game, cell.offset(0.5 + jitter(0.25), 0.375 + jitter(0.25), 0.5 + jitter(0.25)), stack)
}

/** Throws a stack the way the player looks. @param {Player} player @param {Stack} stack */
function throwFrom(player, stack) {
  const item = dropAt(player.game, player.eyes.offset(0, -0.3, 0), stack)
  const aim = lookVector(player.yaw, player.pitch).scaled(0.3)
  item.velocity = aim.offset(jitter(0.014), 0.1 + jitter(0.05) + jitter(0.05), jitter(0.014))
  item.pickupDelay = THROWN_DELAY_TICKS
  return item
}

exports.DroppedItem = DroppedItem
exports.NEVER = NEVER
exports.dropAt = dropAt
exports.dropFromBlock = dropFromBlock
exports.throwFrom = throwFrom
