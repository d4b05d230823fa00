// Monsters go for the nearest player that they see, and for one who hurts them.
const { chance } = require('../data/chance')
const { MONSTERS } = require('../data/mobs')
const { Mob } = require('../entities/mob')
const { Player } = require('../entities/player')
const { sees } = require('../entities/sight')
const { brightnessAt } = require('./light')

const LOOK_EVERY_TICKS = 10
/** The game's figure for a player who has struck the mob. It forgets others after 60 ticks. */
const MEMORY_TICKS = 300
const CALMING_LIGHT = 12
const SNEAKING_RANGE = 0.8

/** @type {WeakMap<Mob, number>} */
const seenAt = new WeakMap()

/** @param {Mob} mob */
const isCalm = ({ type, game, eyes }) =>
  type === 'spider' && brightnessAt(game, eyes, CALMING_LIGHT) >= CALMING_LIGHT

/** @param {Mob} mob @param {Player | null} player */
function setTarget(mob, player) {
  mob.target = player
  seenAt.set(mob, mob.age)
  mob.stop()
}

/** @param {Mob} mob */
function lookAround(mob) {
  const { game, position, species, target, age } = mob
  /** @param {Player} player */
  const distance = (player) => player.position.distanceTo(position)
  /** @param {Player} player */
  const isInRange = (player, share = 1) =>
    player.alive && player.mortal && distance(player) <= (species.followRange ?? 0) * share
  if (target && (target.removed || !isInRange(target))) return setTarget(mob, null)
  // An idle mob has only one tick in twenty, and should use it.
  if (age % LOOK_EVERY_TICKS > 0 && mob.watchers.values().some((one) => distance(one) < 32)) return
  if (target) {
    if (sees(mob, target)) seenAt.set(mob, age)
    const hasForgotten = age - (seenAt.get(mob) ?? 0) > MEMORY_TICKS
    if (hasForgotten || (chance(LOOK_EVERY_TICKS / 100) && isCalm(mob))) setTarget(mob, null)
    return
  }
  const prey = [...game.players]
    .filter((player) => isInRange(player, player.sneaking ? SNEAKING_RANGE : 1))
    .sort((a, b) => distance(a) - distance(b))
    .find((player) => sees(mob, player))
  if (prey && !isCalm(mob)) setTarget(mob, prey)
}

/** @param {Game} game */
function install(game) {
  game.everyMobTick(MONSTERS, lookAround)
  game.on('hurt', (victim, { attacker }) => {
    if (!(victim instanceof Mob && MONSTERS.includes(victim.type)) || victim.noAI) return
    if (attacker instanceof Player && victim.target !== attacker) setTarget(victim, attacker)
  })
}

module.exports = { install }
