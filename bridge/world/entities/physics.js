const { Vec3 } = require('vec3')
const { fluidIn } = require('../data/blocks')
const { cellsIn, grown, overlaps, shifted } = require('../geometry')

const EPSILON = 1e-7

/** The collision boxes of the blocks that a box overlaps. @param {Game} game @param {Box} box */
function obstaclesIn(game, box) {
  const found = []
  // Fences and walls reach half a block into the cell above them.
  for (const cell of cellsIn(box.with(1, box[1] - 0.5))) {
    for (const shape of game.block(cell).shapes) {
      const obstacle = shifted(shape, cell)
      if (overlaps(obstacle, box)) found.push(obstacle)
    }
  }
  return found
}

/** How far a box gets along one axis. @param {Box[]} obstacles @param {Box} box @param {number} axis @param {number} wanted */
function clip(obstacles, box, axis, wanted) {
  let allowed = wanted
  const [a, b] = [(axis + 1) % 3, (axis + 2) % 3]
  for (const other of obstacles) {
    if (other[a] >= box[a + 3] - EPSILON || other[a + 3] <= box[a] + EPSILON) continue
    if (other[b] >= box[b + 3] - EPSILON || other[b + 3] <= box[b] + EPSILON) continue
    const [ahead, behind] = [other[axis] - box[axis + 3], other[axis + 3] - box[axis]]
    if (allowed > 0 && ahead >= -EPSILON) allowed = Math.min(allowed, Math.max(0, ahead))
    if (allowed < 0 && behind <= EPSILON) allowed = Math.max(allowed, Math.min(0, behind))
  }
  return allowed
}

/** Vertical first, then the longer of the level axes. @param {Box[]} obstacles @param {Box} box @param {Vec3} motion */
function slide(obstacles, box, motion) {
  const result = motion.toArray()
  const moving = [...box]
  for (const axis of Math.abs(motion.x) < Math.abs(motion.z) ? [1, 2, 0] : [1, 0, 2]) {
    result[axis] = clip(obstacles, moving, axis, result[axis])
    moving[axis] += result[axis]
    moving[axis + 3] += result[axis]
  }
  return new Vec3(...result)
}

/**
 * How much of a motion the blocks allow an entity, which may step up ledges of `stepHeight`.
 * @param {Entity} entity @param {Vec3} motion
 */
function allowedMotion(entity, motion, stepHeight = 0) {
  const box = entity.box()
  const end = shifted(box, motion)
  const swept = box.map((edge, i) => (i < 3 ? Math.min(edge, end[i]) : Math.max(edge, end[i])))
  const obstacles = obstaclesIn(entity.game, swept.with(4, swept[4] + stepHeight))
  const direct = slide(obstacles, box, motion)
  const blocked = direct.x !== motion.x || direct.z !== motion.z
  if (!stepHeight || !blocked || !(entity.onGround || direct.y > motion.y)) return direct
  const ledges = obstacles.map((other) => other[4] - box[1]).filter((h) => h > 0 && h <= stepHeight)
  for (const height of ledges.sort((a, b) => a - b)) {
    const stepped = slide(obstacles, box, new Vec3(motion.x, height, motion.z))
    if (Math.hypot(stepped.x, stepped.z) > Math.hypot(direct.x, direct.z)) return stepped
  }
  return direct
}

/** Moves an entity by its velocity. @param {Entity} entity @returns {boolean} whether it met a wall */
function advance(entity, stepHeight = 0) {
  const { velocity } = entity
  const motion = allowedMotion(entity, velocity, stepHeight)
  const hitWall = motion.x !== velocity.x || motion.z !== velocity.z
  entity.position = entity.position.plus(motion)
  entity.onGround = velocity.y < 0 && motion.y > velocity.y
  if (motion.x !== velocity.x) velocity.x = 0
  if (motion.y !== velocity.y) velocity.y = 0
  if (motion.z !== velocity.z) velocity.z = 0
  return hitWall
}

/** The height of the fluid's surface in a cell that holds some. @param {Game} game @param {Vec3} cell */
function surfaceOf(game, cell) {
  const block = game.block(cell)
  if (fluidIn(game.block(cell.offset(0, 1, 0))) === fluidIn(block)) return cell.y + 1
  const level = Number(block.props.level ?? 0)
  return cell.y + (level >= 8 ? 8 : 8 - level) / 9
}

/** @param {Game} game @param {Vec3} point */
function fluidAt(game, point) {
  const fluid = fluidIn(game.block(point))
  return fluid && point.y < surfaceOf(game, point.floored()) ? fluid : null
}

/** The names of the blocks an entity is in, counting a fluid only below its surface. @param {Entity} entity */
function touching(entity) {
  const { game, position, height, touched } = entity
  const { revision } = game.terrain
  // Several rules ask in each tick.
  if (touched?.revision === revision && touched.height === height) {
    if (touched.position.equals(position)) return touched.names
  }
  const box = grown(entity.box(), -0.001)
  /** @type {Set<string>} */
  const names = new Set()
  for (const cell of cellsIn(box)) {
    const block = game.block(cell)
    if (block.isAir) continue
    const fluid = fluidIn(block)
    if (!fluid) names.add(block.name)
    else if (surfaceOf(game, cell) >= box[1]) names.add(fluid)
  }
  entity.touched = { position: position.clone(), height, revision, names }
  return names
}

module.exports = { obstaclesIn, allowedMotion, advance, fluidAt, touching }
