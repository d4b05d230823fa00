// A creeper's fuse burns while its target is near and in sight, and runs back otherwise.
const { chase } = require('../entities/chasing')
const { sees } = require('../entities/sight')
const { explode } = require('./explosions')

const FUSE_TICKS = 30
const [LIGHTING_DISTANCE, BURNING_DISTANCE] = [3, 7]
const POWER = 3

/** @type {WeakMap<Mob, {ticks: number, burns: boolean}>} */
const fuses = new WeakMap()

/** @param {Mob} creeper */
function creep(creeper) {
  const { target } = creeper
  const fuse = fuses.get(creeper) ?? { ticks: 0, burns: false }
  fuses.set(creeper, fuse)
  const reach = fuse.burns ? BURNING_DISTANCE : LIGHTING_DISTANCE
  fuse.burns =
    target !== null && creeper.position.distanceTo(target.position) < reach && sees(creeper, target)
  fuse.ticks = Math.max(0, fuse.ticks + (fuse.burns ? 1 : -1))
  creeper.show('swell_dir', 'int', fuse.burns ? 1 : -1, -1)
  if (fuse.ticks >= FUSE_TICKS) {
    explode(creeper, POWER)
    creeper.remove()
  } else if (fuse.burns) creeper.stop()
  else if (target) chase(creeper, target)
}

/** @param {Game} game */
function install(game) {
  game.everyMobTick(['creeper'], creep)
}

module.exports = { install }
