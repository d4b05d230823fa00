// One blow, at the tick when the mob comes within reach and the weapon is ready.
const { lookAt } = require('./hand')
const { clearLine, distance, eyeOf } = require('../sensing/sight')
const { eachTick } = require('../waiting')
const { clock } = require('../time/clock')

const ATTACK_REACH = 3
/** Unless the world drives the clock, a blow may reach it half a tick early. */
const JITTER_MS = 25

/** @type {WeakMap<object, number>} */
const struckAt = new WeakMap()

/** @type {AsyncHandler<'attack'>} */
async function attack({ bot, drops, chunks }, { id, interval, ticks }, signal) {
  let left = ticks
  const outcome = await eachTick(bot, signal, () => {
    if (drops.hasDied(id)) return 'dead'
    const mob = bot.entities[id]
    if (!mob) return 'gone'
    const eye = eyeOf(bot)
    const point = nearestPoint(mob, eye)
    lookAt(bot, point)
    bot.setControlState('jump', Boolean(bot.entity.isInWater))
    if (distance(eye, point) > ATTACK_REACH || !clearLine(chunks.terrain(), eye, point)) {
      return --left <= 0 ? 'out_of_reach' : undefined
    }
    if (
      clock.now() - (struckAt.get(bot) ?? -Infinity) <
      interval * 1000 + (clock.isDriven ? 0 : JITTER_MS)
    )
      return undefined
    struckAt.set(bot, clock.now())
    bot.attack(mob)
    return 'struck'
  })
  return outcome ?? 'out_of_reach'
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

module.exports = { attack }
