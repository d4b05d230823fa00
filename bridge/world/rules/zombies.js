const { chance } = require('../data/chance')
const { Mob } = require('../entities/mob')
const { firstHit } = require('../entities/sight')
const { MAX_Y, grown, overlaps } = require('../geometry')
const { hurt } = require('./damage')

const FOLLOW_RANGE = 35
const ARM_LENGTH = 0.828
const DAMAGE = 3
const ATTACK_EVERY_TICKS = 20
const SUNBURN_TICKS = 160
const [DUSK, DAWN] = [12542, 23460]

/** @type {WeakMap<Mob, {prey: Player | undefined, struckAt: number}>} */
const hunts = new WeakMap()

/** @param {Mob} zombie @param {Player} player */
const sees = (zombie, player) => !firstHit(zombie.game, zombie.eyes, player.eyes)

/** It must see a player to start a chase, but not to keep it up. @param {Mob} zombie */
function hunt(zombie) {
  const { game, position, age } = zombie
  const state = hunts.get(zombie) ?? { prey: undefined, struckAt: -Infinity }
  hunts.set(zombie, state)
  /** @param {Player} player */
  const distance = (player) => player.position.distanceTo(position)
  const near = [...game.players].filter(
    (player) => player.alive && player.mortal && distance(player) <= FOLLOW_RANGE,
  )
  if (state.prey && !near.includes(state.prey)) state.prey = undefined
  if (age % 10 === 0)
    state.prey ??= near.sort((a, b) => distance(a) - distance(b)).find((one) => sees(zombie, one))
  const { prey } = state
  zombie.goal = prey?.position ?? null
  if (!prey || age - state.struckAt < ATTACK_EVERY_TICKS) return
  if (!overlaps(grown(zombie.box(), ARM_LENGTH, 0), prey.box()) || !sees(zombie, prey)) return
  state.struckAt = age
  zombie.tell('animation', { entityId: zombie.id, animation: 0 })
  hurt(prey, DAMAGE, { type: 'mob_attack', attacker: zombie })
}

/** @param {Mob} zombie */
function isInSunlight({ game, eyes }) {
  const time = game.dayTime % 24000
  if (time >= DUSK && time < DAWN) return false
  for (const cell = eyes.floored(); cell.y <= MAX_Y; cell.y++) {
    if (game.block(cell).info.filterLight > 0) return false
  }
  return true
}

/** @param {Game} game */
function install(game) {
  game.everyLivingTick((being) => {
    if (!(being instanceof Mob) || being.type !== 'zombie') return
    if (game.difficulty === 'peaceful') return being.remove()
    if (being.fireTicks === 0 && chance(0.04) && isInSunlight(being))
      being.fireTicks = SUNBURN_TICKS
    if (!being.noAI) hunt(being)
  })
}

module.exports = { install }
