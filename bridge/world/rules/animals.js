const { fluidIn } = require('../data/blocks')
const { chance, jitter } = require('../data/chance')
const { ANIMALS } = require('../data/mobs')
const { Mob } = require('../entities/mob')
const { chunkKey } = require('../geometry')

const PANIC_TICKS = 60
const STROLL_TICKS = 120

/** Whether the next step leads off a cliff, or from land into a fluid. @param {Mob} animal */
function facesDanger({ game, goal, position, onGround }) {
  if (!goal || !onGround) return false
  const ahead = position.plus(goal.minus(position).normalize())
  const below = [0, -1, -2, -3].map((dy) => game.block(ahead.offset(0, dy, 0)))
  const footing = below.find((block) => block.shapes.length > 0 || fluidIn(block))
  return !footing || fluidIn(footing) !== null
}

/** Strolls now and then, and runs about when hurt. @param {Mob} animal */
function roam(animal) {
  const { game, goal, position } = animal
  const panicking = game.ticks - animal.lastHurtAt < PANIC_TICKS
  animal.hurry = panicking ? (animal.type === 'cow' ? 2 : 1.25) : 1
  const done = goal && (position.xzDistanceTo(goal) < 1 || animal.age % STROLL_TICKS === 0)
  if (done || facesDanger(animal)) animal.goal = null
  else if (!goal && (panicking || chance(1 / STROLL_TICKS)))
    animal.goal = position.offset(jitter(6), 0, jitter(6))
}

/** @param {Game} game */
function install(game) {
  game.everyLivingTick((being) => {
    if (being instanceof Mob && ANIMALS.includes(being.type)) roam(being)
  })
  // A chunk gets its herd once, when it is first seen.
  game.on('chunkSent', (chunkX, chunkZ) => {
    const key = chunkKey(chunkX, chunkZ)
    if (game.populatedChunks.has(key)) return
    for (const { type, position } of game.generator.animals?.(chunkX, chunkZ) ?? []) {
      game.populatedChunks.add(key)
      if (game.block(position).shapes.length === 0) game.add(new Mob(game, type, position))
    }
  })
}

module.exports = { install }
