// Plants and crystals of real terrain, which break when what they grow on goes.

const { fluidIn } = require('../data/blocks')
const { FACES, OPPOSITE } = require('../geometry')
const { breakBlock, breakUnlessHeld } = require('./breaking')
const { isSturdy } = require('./support')

const CLINGING = /^(vine|glow_lichen|sculk_vein)$/
const STANDING =
  /^(bamboo|kelp(_plant)?|(tall_)?seagrass|twisting_vines(_plant)?|pink_petals|(flowering_)?azalea|(crimson|warped)_(roots|fungus)|nether_sprouts|(open|closed)_eyeblossom|sea_pickle|(big|small)_dripleaf(_stem)?)$/
const HANGING = /^((cave|weeping)_vines(_plant)?|hanging_roots|spore_blossom|pale_hanging_moss)$/

/** The side on which it is rooted. @param {Block} block @returns {string | null} */
function rootSide({ name, props }) {
  if (STANDING.test(name) || name === 'lily_pad') return props.half === 'upper' ? null : 'down'
  if (name === 'pointed_dripstone') return props.vertical_direction === 'up' ? 'down' : null
  if (/^amethyst_cluster$|_amethyst_bud$/.test(name)) return OPPOSITE[props.facing]
  return HANGING.test(name) ? 'up' : null
}

/** The same for a plant's tip and its stem. @param {Block} block */
const speciesOf = ({ name }) => name.replace(/_(plant|stem)$/, '')

/** @param {Block} plant @param {Block} root */
function isRooted(plant, root) {
  if (plant.name === 'lily_pad') return fluidIn(root) === 'water' || root.name.endsWith('ice')
  return root.shapes.length > 0 || speciesOf(root) === speciesOf(plant)
}

/** @param {Game} game */
function install(game) {
  breakUnlessHeld(game, rootSide, isRooted)
  // Each face needs a whole side behind it. A vine's may also hang from the same face above.
  game.updates.onChange(
    ({ name }) => CLINGING.test(name),
    (position, block, from) => {
      const isVine = block.name === 'vine'
      const above = game.blockBeside(position, 'up')
      /** @param {string} face */
      function isHeld(face) {
        const behind = game.blockBeside(position, face)
        if (behind.isCube || isSturdy(behind, OPPOSITE[face])) return true
        return isVine && face !== 'up' && above.name === 'vine' && above.props[face] === 'true'
      }
      const faces = Object.keys(FACES).filter((face) => block.props[face] === 'true')
      const affected = faces.filter((face) => face === from || (isVine && from === 'up'))
      const lost = affected.filter((face) => !isHeld(face))
      if (lost.length === 0) return
      if (lost.length === faces.length) return breakBlock(game, position)
      game.setProps(position, Object.fromEntries(lost.map((face) => [face, false])))
    },
  )
}

module.exports = { install }
