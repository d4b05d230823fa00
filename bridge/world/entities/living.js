const { Entity } = require('./entity')

const FULL_AIR = 300

/** A player or a mob. */
class Living extends Entity {
  maxHealth = 20
  health = 20
  absorption = 0
  air = FULL_AIR
  fireTicks = 0
  frozenTicks = 0
  fallDistance = 0
  /** Ticks left of the pause after a hit, and the size of that hit. */
  recovery = { ticks: 0, damage: 0 }
  lastHurtAt = -Infinity
  invulnerable = false
  sneaking = false
  sprinting = false
  /** @type {Map<string, {amplifier: number, ticks: number}>} -1 ticks is for ever */
  effects = new Map()

  get alive() {
    return this.health > 0
  }

  get eyes() {
    return this.position.offset(0, this.height * 0.9, 0)
  }

  /** @param {string} effect @returns {number} 0 without the effect */
  level(effect) {
    return (this.effects.get(effect)?.amplifier ?? -1) + 1
  }

  /** @param {number} amount */
  heal(amount) {
    if (this.alive) this.health = Math.min(this.maxHealth, this.health + amount)
  }

  /** Brings the metadata up to date. */
  showState() {
    const flags = (this.fireTicks > 0 ? 1 : 0) | (this.sneaking ? 2 : 0) | (this.sprinting ? 8 : 0)
    this.show('shared_flags', 'byte', flags, 0)
    this.show('air_supply', 'int', this.air, FULL_AIR)
    this.show('health', 'float', this.health)
  }
}

exports.Living = Living
exports.FULL_AIR = FULL_AIR
