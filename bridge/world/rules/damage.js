const { FIRST_ARMOUR_SLOT, protectionOf } = require('../data/armour')
const { jitter } = require('../data/chance')
const { namesIn } = require('../data/registry')
const { wear } = require('../entities/inventory')
const { Player } = require('../entities/player')
const { blocks } = require('./shields')

const DAMAGE_TYPES = namesIn('damage_type')
const UNSTOPPABLE = /^(generic_kill|out_of_world)$/
const IGNORES_ARMOUR =
  /^(on_fire|in_wall|drown|generic|starve|fall|freeze|magic|wither|generic_kill|out_of_world)$/
const FIRE = /^(in_fire|on_fire|lava|hot_floor|campfire)$/
const RECOVERY_TICKS = 10

/** @param {Living} victim @param {string} type */
function isImmune(victim, type) {
  if (UNSTOPPABLE.test(type)) return false
  if (victim.invulnerable || (FIRE.test(type) && victim.level('fire_resistance'))) return true
  if (!(victim instanceof Player)) return false
  const rule = FIRE.test(type)
    ? 'fireDamage'
    : { fall: 'fallDamage', freeze: 'freezeDamage', drown: 'drowningDamage' }[type]
  return !victim.mortal || !victim.loaded || (rule !== undefined && !victim.game.gamerules[rule])
}

/** @param {string} difficulty @param {number} amount */
function scaledByDifficulty(difficulty, amount) {
  if (difficulty === 'easy') return Math.min(amount / 2 + 1, amount)
  return amount * ({ peaceful: 0, hard: 1.5 }[difficulty] ?? 1)
}

/** Wears the armour, and gives what gets through it. @param {Living} victim @param {number} amount */
function throughArmour(victim, amount) {
  let [points, toughness] = [victim.type === 'zombie' ? 2 : 0, 0]
  for (const [piece, stack] of victim.equipment().slice(2).entries()) {
    const protection = protectionOf(stack)
    points += protection.points
    toughness += protection.toughness
    if (protection.points && victim instanceof Player) {
      wear(victim, FIRST_ARMOUR_SLOT + piece, Math.max(1, Math.floor(amount / 4)))
    }
  }
  const effective = Math.min(20, Math.max(points / 5, points - amount / (2 + toughness / 4)))
  return amount * (1 - effective / 25)
}

/** @param {Living} victim @param {Vec3} direction @param {number} strength in blocks a tick */
function knockBack(victim, direction, strength) {
  const { x, z } =
    Math.hypot(direction.x, direction.z) > 0.01 ? direction : { x: jitter(1), z: jitter(1) }
  const scale = strength / Math.hypot(x, z)
  const { velocity } = victim
  // The server does not move players, so a velocity left from an earlier hit means nothing.
  if (victim instanceof Player && !victim.pushed) velocity.set(0, 0, 0)
  const lift = victim.onGround ? Math.min(0.4, velocity.y / 2 + strength) : velocity.y
  velocity.set(velocity.x / 2 + x * scale, lift, velocity.z / 2 + z * scale)
  victim.pushed = true
}

/** @param {Living} victim @param {number} amount @param {string} type */
function loseHealth(victim, amount, type) {
  let left = IGNORES_ARMOUR.test(type) ? amount : throughArmour(victim, amount)
  if (!UNSTOPPABLE.test(type) && type !== 'starve')
    left *= Math.max(0, 1 - 0.2 * victim.level('resistance'))
  const absorbed = Math.min(left, victim.absorption)
  victim.absorption -= absorbed
  victim.health = Math.fround(Math.max(0, victim.health - (left - absorbed)))
  if (victim instanceof Player && !IGNORES_ARMOUR.test(type)) victim.tire(0.1)
}

/** @param {Living} victim @param {number} given in half hearts @param {Harm} harm @returns {boolean} whether it hurt */
function hurt(victim, given, harm) {
  const { type, attacker, projectile } = harm
  const { game, recovery } = victim
  const byMob = victim instanceof Player && attacker && !(attacker instanceof Player)
  const amount = byMob ? scaledByDifficulty(game.difficulty, given) : given
  if (!victim.alive || amount <= 0 || isImmune(victim, type)) return false
  const source = IGNORES_ARMOUR.test(type) ? undefined : (projectile ?? attacker)
  if (source && victim instanceof Player && blocks(victim, amount, source)) return false
  // For half a second after a hit, only the excess of a harder one counts.
  const recovering = recovery.ticks > 0
  if (recovering && amount <= recovery.damage) return false
  loseHealth(victim, recovering ? amount - recovery.damage : amount, type)
  recovery.damage = amount
  if (!recovering) {
    recovery.ticks = RECOVERY_TICKS
    const [sourceCauseId, sourceDirectId] = [attacker, projectile ?? attacker].map((one) =>
      one ? one.id + 1 : 0,
    )
    const sourceTypeId = DAMAGE_TYPES.indexOf(type)
    victim.tell('damage_event', {
      entityId: victim.id,
      sourceTypeId,
      sourceCauseId,
      sourceDirectId,
    })
    // A blast throws by its own rule.
    if (attacker && !type.endsWith('explosion'))
      knockBack(victim, projectile?.velocity ?? victim.position.minus(attacker.position), 0.4)
  }
  victim.lastHurtAt = game.ticks
  game.emit('hurt', victim, harm)
  if (!victim.alive) game.emit('death', victim, harm)
  return true
}

module.exports = { hurt, knockBack, DAMAGE_TYPES }
