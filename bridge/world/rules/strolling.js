// A mob with nothing to do strolls now and then. An animal that is hurt runs about.
const { fluidIn } = require('../data/blocks')
const { chance, jitter } = require('../data/chance')
const { ALL_ANIMALS, MONSTERS } = require('../data/mobs')

const PANIC_TICKS = 60
const STROLL_TICKS = 120
/** @type {Counts} */
const PANIC_HURRY = { cow: 2, mooshroom: 2, rabbit: 2.2, llama: 1.2 }

/** Whether the next step leads off a cliff, or from land into a fluid. @param {Mob} mob */
function facesDanger({ game, goal, position, onGround }) {
  if (!goal || !onGround) return false
  const ahead = position.plus(goal.minus(position).normalize())
  const below = [0, -1, -2, -3].map((dy) => game.block(ahead.offset(0, dy, 0)))
  const footing = below.find((block) => block.shapes.length > 0 || fluidIn(block))
  return !footing || fluidIn(footing) !== null
}

/** @param {Mob} mob */
function stroll(mob) {
  const { game, goal, position, species } = mob
  if (mob.target || mob.path.length > 0) return
  const panicking = !species.followRange && game.ticks - mob.lastHurtAt < PANIC_TICKS
  mob.hurry = panicking ? (PANIC_HURRY[mob.type] ?? 1.25) : 1
  const done = goal && (position.xzDistanceTo(goal) < 1 || mob.age % STROLL_TICKS === 0)
  if (done || facesDanger(mob)) mob.goal = null
  else if (!goal && (panicking || chance(1 / STROLL_TICKS)))
    mob.goal = position.offset(jitter(6), 0, jitter(6))
}

/** @param {Game} game */
function install(game) {
  game.everyMobTick([...ALL_ANIMALS, ...MONSTERS], stroll)
}

module.exports = { facesDanger, install }
