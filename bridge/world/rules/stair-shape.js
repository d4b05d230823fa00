// Stairs turn a corner where they meet others at a right angle.

const { OPPOSITE, turn } = require('../geometry')

/** @param {Game} game @param {Vec3} position @param {Block} block */
function stairShape(game, position, { props: { facing, half } }) {
  /** The facing of the stairs on one side, if they are the same way up. @param {string} side */
  function facingAt(side) {
    const { name, props } = game.blockBeside(position, side)
    return name.endsWith('_stairs') && props.half === half ? props.facing : null
  }
  /** @param {string | null} other @returns {other is string} */
  const isAcross = (other) => other === turn(facing, 1) || other === turn(facing, -1)
  /** @param {string} other */
  const hand = (other) => (other === turn(facing, -1) ? 'left' : 'right')
  const [behind, before] = [facingAt(facing), facingAt(OPPOSITE[facing])]
  if (isAcross(behind) && facingAt(OPPOSITE[behind]) !== facing) return `outer_${hand(behind)}`
  if (isAcross(before) && facingAt(before) !== facing) return `inner_${hand(before)}`
  return 'straight'
}

module.exports = { stairShape }
