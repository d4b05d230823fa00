// Animals follow their food. Two that have been fed have one young, which takes a day to grow up.
const { pickOne } = require('../data/chance')
const { ALL_ANIMALS } = require('../data/mobs')
const { chase } = require('../entities/chasing')
const { OFF_HAND, useUp } = require('../entities/inventory')
const { Mob } = require('../entities/mob')

const LOVE_TICKS = 600
const COURTING_TICKS = 60
const REST_TICKS = 6000
const CHILDHOOD_TICKS = 24000
const [MATE_RANGE, MATING_DISTANCE] = [8, 3]
const [LURE_RANGE, LURED_DISTANCE] = [10, 2.5]
const HEARTS = 18

/** @type {WeakMap<Mob, number>} */
const courted = new WeakMap()

/** @param {Mob} animal */
const isInLove = ({ traits, game }) => (traits.loveUntil ?? 0) > game.gameTime

/** @param {Mob} animal @param {Stack | null} stack */
const eats = ({ species }, stack) => Boolean(stack && species.food?.test(stack.name))

/** @param {Mob} animal @param {Player} player */
const isLuredBy = (animal, player) =>
  eats(animal, player.held) || eats(animal, player.inventory[OFF_HAND])

/** @param {MobUse} use */
function feed({ player, mob, slot }) {
  const { traits, game } = mob
  if (!eats(mob, player.inventory[slot])) return false
  if (mob.isBaby) {
    const left = Number(traits.adultAt) - game.gameTime
    traits.adultAt = game.gameTime + Math.ceil(0.9 * left)
  } else if (isInLove(mob) || (traits.breedsAt ?? 0) > game.gameTime) return false
  else {
    traits.loveUntil = game.gameTime + LOVE_TICKS
    mob.signal(HEARTS)
  }
  useUp(player, slot)
  return true
}

/** @param {Mob} animal @param {Mob} mate */
function giveBirth(animal, mate) {
  const { game, type, position } = animal
  for (const parent of [animal, mate]) {
    Object.assign(parent.traits, { loveUntil: 0, breedsAt: game.gameTime + REST_TICKS })
    courted.delete(parent)
    parent.stop()
  }
  const young = game.add(new Mob(game, type, position.clone()))
  const { colour } = pickOne([animal, mate]).traits
  young.traits = { adultAt: game.gameTime + CHILDHOOD_TICKS, colour }
  young.showState()
  animal.signal(HEARTS)
}

/** @param {Mob} animal @returns {boolean} whether it has a mate */
function court(animal) {
  /** @param {Entity} other */
  const distance = (other) => other.position.distanceTo(animal.position)
  const [mate] = animal.game.active
    .filter((other) => other instanceof Mob)
    .filter((other) => other !== animal && other.type === animal.type && other.alive)
    .filter((other) => isInLove(other) && distance(other) <= MATE_RANGE)
    .sort((a, b) => distance(a) - distance(b))
  const ticks = mate ? (courted.get(animal) ?? 0) + 1 : 0
  courted.set(animal, ticks)
  if (!mate) return false
  if (ticks >= COURTING_TICKS && distance(mate) < MATING_DISTANCE) giveBirth(animal, mate)
  else chase(animal, mate)
  return true
}

/** @param {Mob} animal */
function followFood(animal) {
  for (const player of animal.watchers) {
    if (!isLuredBy(animal, player)) continue
    const distance = player.position.distanceTo(animal.position)
    if (distance < LURED_DISTANCE) return animal.stop()
    if (distance <= LURE_RANGE) return chase(animal, player)
  }
}

/** @param {Game} game */
function install(game) {
  game.mobUses.push(feed)
  game.everyMobTick(ALL_ANIMALS, (animal) => {
    if (!isInLove(animal) || !court(animal)) followFood(animal)
  })
  game.on('hurt', (victim) => {
    if (!(victim instanceof Mob && victim.species.food)) return
    delete victim.traits.loveUntil
    victim.path = []
  })
}

module.exports = { install, isLuredBy }
