const STEP = 0.05

/**
 * Follows a line to the first block that it strikes, or that `alsoStops`.
 * @param {Game} game @param {Vec3} from @param {Vec3} to @param {(block: Block) => boolean} [alsoStops]
 * @returns {{cell: Vec3, before: Vec3} | null} that block, and the cell the line came from
 */
function firstHit(game, from, to, alsoStops) {
  const steps = Math.ceil(from.distanceTo(to) / STEP)
  const stride = to.minus(from).scaled(1 / steps)
  const point = from.clone()
  let [cell, before] = [from.floored(), from.floored()]
  for (let step = 0; step < steps; step++) {
    const entered = point.add(stride).floored()
    if (!entered.equals(cell)) [before, cell] = [cell, entered]
    const block = game.block(cell)
    const inside = point.minus(cell).toArray()
    const struck = block.shapes.some((box) =>
      inside.every((at, axis) => at >= box[axis] && at <= box[axis + 3]),
    )
    if (struck || alsoStops?.(block)) return { cell, before }
  }
  return null
}

module.exports = { firstHit }
