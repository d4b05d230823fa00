// The places that every seed has: a spawn on dry land and, near it, a rock that shows some ore
// and a grove of oaks.

const { Vec3 } = require('vec3')
const { stateOf } = require('../../data/blocks')
const { randomAt, seedFor } = require('../noise')

const OUTCROP_RADIUS = 4
const OUTCROP_DISTANCE = 14
const GROVE_RADIUS = 7
const GROVE_DISTANCE = 12

/** Where the rock's surface shows ore, from its middle. @type {Record<string, number[][]>} */
const SEAMS = {
  coal_ore: [
    [-2, -1],
    [-2, 0],
    [-2, 1],
    [-3, 0],
    [-1, 1],
  ],
  iron_ore: [
    [2, 0],
    [2, -1],
    [1, -2],
  ],
}

/** The first open meadow on a spiral around a point. @param {Land} land @param {Vec3} centre @param {number} from a radius @param {number} heading @param {Vec3} [avoided] */
function meadowNear(land, centre, from, heading, avoided) {
  for (let step = 0; ; step++) {
    const [radius, angle] = [from + step / 2, heading + step * 2.4]
    const x = Math.round(centre.x + radius * Math.cos(angle))
    const z = Math.round(centre.z + radius * Math.sin(angle))
    if (avoided && Math.hypot(x - avoided.x, z - avoided.z) < OUTCROP_DISTANCE) continue
    const open = [-3, 0, 3].every((dx) => [-3, 0, 3].every((dz) => land.isMeadow(x + dx, z + dz)))
    if (open) return new Vec3(x, land.height(x, z) + 1, z)
  }
}

/** @param {number} seed @param {Land} land */
function landmarks(seed, land) {
  const heading = randomAt(seedFor(seed, 'landmarks'), 0, 0)() * 2 * Math.PI
  const spawn = meadowNear(land, new Vec3(0, 0, 0), 0, heading)
  const outcrop = meadowNear(land, spawn, OUTCROP_DISTANCE, heading)
  const grove = meadowNear(land, spawn, GROVE_DISTANCE, heading + Math.PI, outcrop)
  /** @param {Vec3} place @param {number} x @param {number} z */
  const distance = (place, x, z) => Math.hypot(x - place.x, z - place.z)

  /** @param {Draft} draft */
  function raiseOutcrop(draft) {
    draft.eachPillar((x, z) => {
      const inwards = OUTCROP_RADIUS - distance(outcrop, x, z)
      if (inwards < 0) return
      const ground = land.height(x, z)
      const top = ground + Math.ceil(inwards / 2)
      draft.set(x, ground + 1, z, 0)
      for (let y = ground - 3; y <= top; y++) draft.set(x, y, z, stateOf('stone'))
      for (const [ore, spots] of Object.entries(SEAMS)) {
        if (spots.some(([dx, dz]) => x === outcrop.x + dx && z === outcrop.z + dz))
          draft.set(x, top, z, stateOf(ore))
      }
    })
  }

  /** @param {number} x @param {number} z */
  const isClearing = (x, z) =>
    distance(spawn, x, z) < 4 || distance(outcrop, x, z) < OUTCROP_RADIUS + 3

  /** @param {number} x @param {number} z */
  const isGrove = (x, z) => distance(grove, x, z) < GROVE_RADIUS

  return { spawn, raiseOutcrop, isClearing, isGrove }
}

module.exports = { landmarks }
