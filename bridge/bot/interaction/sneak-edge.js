// Sneaks out over an edge, to see the side of what the bot stands on, and back again.
const { canMake } = require('./placement-clicks')
const { FACES, REACH } = require('../sensing/sight')
const { FROZEN_MS, watch } = require('../waiting')

/** @typedef {{out: Triple, back: Triple}} Lean where the feet go, and where they return to */

/** From the middle of the cell. The edge is at 0.5, and a body falls at 0.8. */
const OUT = 0.68
const BACK = 0.3
const NEAR_ENOUGH = 0.04
/** How far a sneaking body slides on, in ticks of its present speed. */
const SLIDE = 2.2
const MOST_TICKS = 60

/**
 * An edge of the cell from over which one of the clicks can be made.
 * @param {Terrain} terrain
 * @param {Triple} middle of the cell, at the height of the feet
 * @param {Click[]} clicks
 * @returns {Lean | undefined}
 */
function leanFor(terrain, middle, clicks) {
  const [x, z] = [Math.floor(middle[0]), Math.floor(middle[2])]
  const y = Math.ceil(middle[1])
  const { shapes } = terrain.at(x, y - 1, z)
  const reachesEdges = shapes.some((box) => box[3] - box[0] === 1 && box[5] - box[2] === 1)
  if (!reachesEdges || terrain.at(x, y, z).water) return undefined
  for (const face of [2, 3, 4, 5]) {
    const [dx, , dz] = FACES[face]
    /** @type {(length: number) => Triple} */
    const at = (length) => [middle[0] + dx * length, middle[1], middle[2] + dz * length]
    const isOpen = [0, 1].every((up) => {
      const [here, there] = [terrain.at(x, y + up, z), terrain.at(x + dx, y + up, z + dz)]
      return [here, there].every((kind) => kind.clear && !kind.climbable && !kind.water)
    })
    const stance = { feet: at(OUT - NEAR_ENOUGH), range: REACH - 0.1, sneaking: true }
    const serves = (/** @type {Click} */ click) =>
      click.face === face && canMake(terrain, stance, click)
    if (isOpen && clicks.some(serves)) return { out: at(OUT), back: at(BACK) }
  }
  return undefined
}

/**
 * Walks a sneaking bot to a spot, and lets it come to rest. The caller keeps it sneaking.
 * @param {Bot} bot
 * @param {Triple} spot
 * @param {AbortSignal} signal
 */
async function creepTo(bot, [x, , z], signal) {
  let ticks = 0
  let isThere = false
  function steer() {
    const { position, velocity } = bot.entity
    const [dx, dz] = [x - position.x - velocity.x * SLIDE, z - position.z - velocity.z * SLIDE]
    isThere ||= Math.hypot(dx, dz) < NEAR_ENOUGH
    if (!isThere) bot.look(Math.atan2(-dx, -dz), bot.entity.pitch, true)
    bot.setControlState('forward', !isThere)
    const isAtRest = isThere && Math.hypot(velocity.x, velocity.z) < 0.015
    return isAtRest || ++ticks > MOST_TICKS || undefined
  }
  try {
    await watch(bot, 'physicsTick', { ms: FROZEN_MS, signal, sliding: true }, steer)
  } finally {
    bot.setControlState('forward', false)
  }
}

module.exports = { creepTo, leanFor }
