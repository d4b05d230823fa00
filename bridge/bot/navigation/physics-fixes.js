// Where prismarine-physics differs from the game. Require it before mineflayer.
const fs = require('node:fs')
const Module = /** @type {any} */ (require('node:module'))
const AABB = require(require.resolve('prismarine-physics/lib/aabb'))
const features = require(require.resolve('prismarine-physics/lib/features'))

/** A server's box is made of 32-bit floats, and so is about 1e-8 larger than 0.6 by 1.8. */
const BODY = { playerHalfWidth: 0.30001, playerHeight: 1.80001 }
/** Covers rounding and the margin above, so that a body which a server sets against a wall is outside it. */
const EPSILON = 1.005e-5
/** What the sneak key adds to the speed of sinking. */
const DIVE = 0.04
const AXES = ['X', 'Y', 'Z']

/** The game tries a step up with the motion from before the collision, not with what is left. */
function fixStepUp() {
  const file = require.resolve('prismarine-physics')
  const source = fs.readFileSync(file, 'utf8')
  const fixed = source.replace('.extend(dx, 0, dz)', '.extend(oldVelX, 0, oldVelZ)')
  if (fixed === source) throw new Error('prismarine-physics has changed: check physics-fixes.js.')
  const library = new Module(file, module)
  Object.assign(library, { filename: file, paths: Module._nodeModulePaths(file), loaded: true })
  library._compile(fixed, file)
  require.cache[file] = library
}

function allowForRounding() {
  const [x, y, z] = AXES.map((axis) => {
    const [min, max] = [`min${axis}`, `max${axis}`]
    /** @type {(a: any, b: any) => boolean} */
    return (a, b) => a[min] < b[max] - EPSILON && a[max] > b[min] + EPSILON
  })
  /** @this {any} @param {any} other */
  AABB.prototype.intersects = function (other) {
    return x(this, other) && y(this, other) && z(this, other)
  }
  for (const [index, axis] of AXES.entries()) {
    const [min, max] = [`min${axis}`, `max${axis}`]
    const [first, second] = [x, y, z].toSpliced(index, 1)
    /** @this {any} @param {any} body @param {number} motion */
    AABB.prototype[`computeOffset${axis}`] = function (body, motion) {
      if (!motion || !first(this, body) || !second(this, body)) return motion
      const gap = motion > 0 ? this[min] - body[max] : body[min] - this[max]
      return gap < -EPSILON || gap >= Math.abs(motion) ? motion : Math.sign(motion) * gap
    }
  }
}

fixStepUp()
allowForRounding()
// The library's lists of versions for these two end at 1.20. The game still has both rules.
for (const { name, versions } of features) {
  if (['climbableTrapdoor', 'velocityBlocksOnTop'].includes(name)) versions.push('1.21', '26.1')
}

/** @param {any} physics one bot's */
function fixPhysics(physics) {
  Object.assign(physics, BODY)
  const { simulatePlayer } = physics
  physics.simulatePlayer = (/** @type {any} */ player, /** @type {any} */ world) => {
    if (player.isInWater && player.control.sneak) player.vel.y -= DIVE
    return simulatePlayer(player, world)
  }
}

/**
 * The block that the library should take this one for, since it lacks the newer climbable ones.
 * @param {string} name
 */
function movesLike(name) {
  if (/^(weeping|twisting|cave)_vines/.test(name)) return 'vine'
  return name.endsWith('_trapdoor') ? 'oak_trapdoor' : name
}

module.exports = { fixPhysics, movesLike }
