// One blow, at the tick when the mob comes within reach and the weapon is ready. Also the shield.
const { lookAt } = require('./hand')
const { runAfter } = require('./run-after')
const { clearLine, distance, eyeOf } = require('../sensing/sight')
const { eachTick } = require('../waiting')
const { clock } = require('../time/clock')

const ATTACK_REACH = 3
/** Nearer than this, a weak blow that knocks the mob back beats waiting for a new weapon's strength. */
const TOO_NEAR_TO_WAIT = 2.2
/** Unless the world drives the clock, a blow may reach it half a tick early. */
const JITTER_MS = 25
/** A skeleton's arrow, in blocks a tick, with a margin. */
const ARROW_SPEED = 1.2

/** @type {WeakMap<object, number>} */
const struckAt = new WeakMap()
/** @type {WeakMap<object, {name: string | undefined, since: number}>} */
const weapons = new WeakMap()

/** A weapon that has just been taken in hand is as weak as after a blow. @param {Bot} bot */
function noteWeapon(bot) {
  const name = bot.heldItem?.name
  if (weapons.get(bot)?.name !== name) weapons.set(bot, { name, since: clock.now() })
}

/** Looks at a mob. @param {Session} session @param {any} mob @returns {number} Infinity if out of reach */
function aimAtMob({ bot, chunks }, mob) {
  const eye = eyeOf(bot)
  const point = nearestPoint(mob, eye)
  lookAt(bot, point)
  bot.setControlState('jump', Boolean(bot.entity.isInWater))
  const gap = distance(eye, point)
  return gap <= ATTACK_REACH && clearLine(chunks.terrain(), eye, point) ? gap : Infinity
}

/** @type {AsyncHandler<'attack'>} */
async function attack(session, { id, interval, ticks, wary, chase }, signal) {
  const { bot, drops, mobs } = session
  let left = ticks
  const outcome = await eachTick(bot, signal, () => {
    if (drops.hasDied(id)) return 'dead'
    const mob = bot.entities[id]
    if (!mob) return 'gone'
    const gap = aimAtMob(session, mob)
    if (chase && !runAfter(session, mob.position) && gap === Infinity) return 'out_of_reach'
    if (gap === Infinity) return --left <= 0 ? 'out_of_reach' : undefined
    noteWeapon(bot)
    const isUrgent = mobs.isHostile(mob) && (gap < TOO_NEAR_TO_WAIT || mob.name === 'creeper')
    const since = Math.max(struckAt.get(bot) ?? 0, isUrgent ? 0 : (weapons.get(bot)?.since ?? 0))
    if (clock.now() - since < interval * 1000 + (clock.isDriven ? 0 : JITTER_MS))
      return wary && --left <= 0 ? 'not_ready' : undefined
    struckAt.set(bot, clock.now())
    bot.attack(mob)
    return 'struck'
  })
  return outcome ?? 'out_of_reach'
}

/**
 * Holds the off hand's shield towards a mob, until its arrow has landed or its fuse has ended.
 * @type {AsyncHandler<'shield'>}
 */
async function shield({ bot, mobs }, { id, ticks }, signal) {
  let left = ticks
  bot.activateItem(true)
  try {
    await eachTick(bot, signal, () => {
      const mob = bot.entities[id]
      if (!mob) return true
      lookAt(bot, nearestPoint(mob, eyeOf(bot)))
      const flight = mob.position.distanceTo(bot.entity.position) / ARROW_SPEED + 1
      if (mobs.windUp(mob) === null) left = Math.min(left, flight)
      return --left <= 0 || undefined
    })
  } finally {
    bot.deactivateItem()
  }
}

/**
 * @param {any} mob
 * @param {Triple} eye
 * @returns {Triple}
 */
function nearestPoint({ position, width, height }, eye) {
  const clamp = (/** @type {number} */ value, /** @type {number} */ low, size = width) =>
    Math.min(Math.max(value, low + size * 0.1), low + size * 0.9)
  return [
    clamp(eye[0], position.x - width / 2),
    clamp(eye[1], position.y, height),
    clamp(eye[2], position.z - width / 2),
  ]
}

module.exports = { aimAtMob, attack, shield, noteWeapon }
