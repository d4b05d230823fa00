// Leaves keep count of their steps to a log. At seven, those that nobody has placed decay.
const { FACES } = require('../geometry')
const { breakBlock } = require('./breaking')

const CUT_OFF = 7
const TRUNK = /_(log|wood|hyphae)$|(crimson|warped)_stem$/

/** @param {Block} block */
const isLeaves = ({ name }) => name.endsWith('_leaves')

/** @param {Block} block */
function stepsToLog(block) {
  if (isLeaves(block)) return Number(block.props.distance)
  return TRUNK.test(block.name) ? 0 : CUT_OFF
}

/** @param {Game} game @param {Vec3} position */
function distanceAt(game, position) {
  const steps = Object.keys(FACES).map((side) => stepsToLog(game.blockBeside(position, side)))
  return Math.min(CUT_OFF, 1 + Math.min(...steps))
}

/** @param {Game} game */
function install(game) {
  game.updates.onChange(isLeaves, (position, { props }) => {
    if (distanceAt(game, position) !== Number(props.distance)) game.updates.schedule(position, 1)
  })
  game.updates.onDue(isLeaves, (position) => {
    game.setProps(position, { distance: distanceAt(game, position) })
  })
  game.updates.onRandomTick(
    (block) =>
      isLeaves(block) && block.props.persistent === 'false' && stepsToLog(block) === CUT_OFF,
    (position) => breakBlock(game, position),
  )
}

module.exports = { install }
