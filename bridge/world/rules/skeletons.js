// A skeleton comes within range, then circles its target and shoots.
const { chance, spread } = require('../data/chance')
const { Arrow } = require('../entities/arrow')
const { chase } = require('../entities/chasing')
const { sees } = require('../entities/sight')

const RANGE = 15
const DRAW_TICKS = 20
const ARROW_SPEED = 1.6
const STRAFING_PACE = 0.42
const DIFFICULTIES = ['peaceful', 'easy', 'normal', 'hard']

/** @typedef {{seenFor: number, drawn: number, rest: number, way: number, backs: boolean}} Archer */
/** @type {WeakMap<Mob, Archer>} */
const archers = new WeakMap()

/** @param {Mob} skeleton @param {Player} target */
function shoot(skeleton, target) {
  const level = DIFFICULTIES.indexOf(skeleton.game.difficulty)
  const aim = target.position.offset(0, target.height / 3 + 0.1, 0).minus(skeleton.eyes)
  aim.y += 0.2 * Math.hypot(aim.x, aim.z)
  const arrow = new Arrow(skeleton, aim, ARROW_SPEED, 14 - 4 * level)
  arrow.damage += 0.11 * level + spread(0.57425)
  skeleton.game.add(arrow)
}

/** @param {Mob} skeleton @param {Player} target @param {Archer} archer */
function strafe(skeleton, target, archer) {
  const towards = target.position.minus(skeleton.position)
  if (skeleton.age % 20 === 0) {
    if (chance(0.3)) archer.way = -archer.way
    if (chance(0.3)) archer.backs = !archer.backs
  }
  const share = (towards.norm() / RANGE) ** 2
  if (share > 0.75 || share < 0.25) archer.backs = share < 0.25
  const { x, z } = towards.unit()
  const ahead = archer.backs ? -1 : 1
  skeleton.stop()
  skeleton.hurry = STRAFING_PACE
  const goal = skeleton.position.offset(x * ahead - z * archer.way, 0, z * ahead + x * archer.way)
  // It neither jumps nor steps off a ledge while it circles.
  const { game } = skeleton
  const isLevel = game.block(goal.offset(0, -0.5, 0)).isCube && !game.block(goal).isCube
  if (isLevel) skeleton.goal = goal
}

/** @param {Mob} skeleton */
function fight(skeleton) {
  const { target, game } = skeleton
  const archer = archers.get(skeleton) ?? { seenFor: 0, drawn: 0, rest: 0, way: 1, backs: false }
  archers.set(skeleton, archer)
  skeleton.hurry = 1
  const isSeen = target !== null && sees(skeleton, target)
  archer.seenFor = isSeen ? archer.seenFor + 1 : 0
  if (!target) archer.drawn = 0
  else {
    const isInRange = skeleton.position.distanceTo(target.position) <= RANGE
    if (isInRange && archer.seenFor >= 20) strafe(skeleton, target, archer)
    else chase(skeleton, target)
    if (archer.drawn > 0 || --archer.rest <= 0) archer.drawn++
    if (isSeen && archer.drawn > DRAW_TICKS) {
      shoot(skeleton, target)
      Object.assign(archer, { drawn: 0, rest: game.difficulty === 'hard' ? 20 : 40 })
    }
  }
  skeleton.show('living_entity_flags', 'byte', archer.drawn > 0 ? 1 : 0, 0)
}

/** @param {Game} game */
function install(game) {
  game.everyMobTick(['skeleton'], fight)
}

module.exports = { install }
