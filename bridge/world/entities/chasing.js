// Keeps a mob on its way to something that moves.
const { between, chance } = require('../data/chance')
const { grown, overlaps } = require('../geometry')
const { hurt } = require('../rules/damage')
const { findPath } = require('./pathfinding')
const { sees } = require('./sight')

const ARM_LENGTH = 0.828
const ATTACK_EVERY_TICKS = 20
const TICKS_AFTER_NO_WAY = 15

/** @type {WeakMap<Mob, {towards: Vec3, due: number, arrives: boolean}>} */
const plans = new WeakMap()
/** @type {WeakMap<Mob, number>} */
const struckAt = new WeakMap()

/** Call every tick. @param {Mob} mob @param {Entity} quarry */
function chase(mob, quarry) {
  let plan = plans.get(mob)
  if (!plan || mob.age >= plan.due) {
    const isLost = mob.path.length === 0 && plan?.arrives && !mob.goal
    if (!plan || isLost || plan.towards.distanceTo(quarry.position) >= 1 || chance(0.05)) {
      const { path, arrives } = findPath(mob, quarry.position)
      const distance = mob.position.distanceTo(quarry.position)
      const wait = between(4, 10) + (distance > 16 ? 5 : 0) + (arrives ? 0 : TICKS_AFTER_NO_WAY)
      plan = { towards: quarry.position, due: mob.age + wait, arrives }
      plans.set(mob, plan)
      mob.path = path
    }
  }
  // Where no path leads, a spider goes straight on, and so up the wall.
  mob.goal = plan.arrives || mob.type === 'spider' ? quarry.position : null
}

/** Strikes its target, if that is in reach. @param {Mob} mob @param {number} damage */
function strike(mob, damage) {
  const { target, age } = mob
  if (!target || age - (struckAt.get(mob) ?? -Infinity) < ATTACK_EVERY_TICKS) return
  if (!overlaps(grown(mob.box(), ARM_LENGTH, 0), target.box()) || !sees(mob, target)) return
  struckAt.set(mob, age)
  mob.tell('animation', { entityId: mob.id, animation: 0 })
  hurt(target, damage, { type: 'mob_attack', attacker: mob })
}

module.exports = { chase, strike }
