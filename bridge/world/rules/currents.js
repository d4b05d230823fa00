const { DroppedItem } = require('../entities/dropped-item')
const { fluidAt } = require('../entities/physics')
const { FACES, SIDES } = require('../geometry')

/** Added to the velocity each tick. */
const PUSH = 0.014
const FULL_DEPTH = 8

/** In ninths of a block, or 0 where there is no open water. @param {Game} game @param {Vec3} cell */
function depthAt(game, cell) {
  const { name, props } = game.block(cell)
  if (name !== 'water') return 0
  return Number(props.level) >= FULL_DEPTH ? FULL_DEPTH : FULL_DEPTH - Number(props.level)
}

/** Towards thinner water, and more strongly over an edge. @param {Game} game @param {Vec3} cell */
function slopeAt(game, cell) {
  const depth = depthAt(game, cell)
  const pulls = SIDES.map((side) => {
    const beside = cell.plus(FACES[side])
    const level = depthAt(game, beside)
    if (level) return FACES[side].scaled(depth - level)
    const below = game.block(beside).shapes.length === 0 && depthAt(game, beside.plus(FACES.down))
    return FACES[side].scaled(below ? depth - below + FULL_DEPTH : 0)
  })
  return pulls.reduce((sum, pull) => sum.add(pull))
}

/** Running water carries drops away. A player's client works the current out itself. @param {Game} game */
function install(game) {
  game.everyWorldTick(() => {
    for (const item of game.active) {
      if (!(item instanceof DroppedItem) || fluidAt(game, item.position) !== 'water') continue
      item.velocity.add(slopeAt(game, item.position.floored()).normalize().scale(PUSH))
    }
  })
}

module.exports = { install }
