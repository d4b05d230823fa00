// Monsters vanish in peaceful. Those that spawned by themselves also do when players leave them.
const { chance } = require('../data/chance')
const { Mob } = require('../entities/mob')
const { chunkKeyAt } = require('../geometry')

const CHECK_EVERY_TICKS = 20
const [KEEPING_DISTANCE, FURTHEST] = [32, 128]
const PATIENCE_TICKS = 600
const ODDS_A_TICK = 1 / 800

/** @type {WeakMap<Mob, number>} */
const ticksAlone = new WeakMap()

/** @param {Mob} mob */
function isAbandoned(mob) {
  const { game, position } = mob
  if (!mob.traits.natural || game.players.size === 0) return false
  const distance = Math.min(...[...game.players].map((one) => one.position.distanceTo(position)))
  if (distance > FURTHEST || !game.simulatedChunks.has(chunkKeyAt(position))) return true
  const ticks = distance < KEEPING_DISTANCE ? 0 : (ticksAlone.get(mob) ?? 0) + CHECK_EVERY_TICKS
  ticksAlone.set(mob, ticks)
  return ticks > PATIENCE_TICKS && chance(ODDS_A_TICK * CHECK_EVERY_TICKS) > 0
}

/** @param {Game} game */
function install(game) {
  game.everyWorldTick(() => {
    const isPeaceful = game.difficulty === 'peaceful'
    if (!isPeaceful && game.gameTime % CHECK_EVERY_TICKS > 0) return
    for (const mob of game.entities.values()) {
      if (mob instanceof Mob && mob.species.followRange && (isPeaceful || isAbandoned(mob)))
        mob.remove()
    }
  })
}

module.exports = { install }
