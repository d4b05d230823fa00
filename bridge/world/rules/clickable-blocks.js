const { mayBuild } = require('./protection')

const CLICKABLE =
  /_sign$|anvil$|^(cartography|enchanting|smithing)_table$|^(beacon|brewing_stand|comparator|crafter|daylight_detector|grindstone|loom|note_block|repeater|stonecutter)$/

/** The setting that a click moves on. @param {Block} block @returns {Props | null} */
function nextSetting({ name, props }) {
  if (name === 'repeater') return { delay: (Number(props.delay) % 4) + 1 }
  if (name === 'comparator') return { mode: props.mode === 'compare' ? 'subtract' : 'compare' }
  return null
}

/**
 * These blocks do no work here, but they take a right click as they do in the game, so only a
 * sneaking player can build against them.
 * @param {Game} game
 */
function install(game) {
  game.blockUses.push(({ player, position, block }) => {
    const setting = nextSetting(block)
    if (setting && mayBuild(player)) game.setProps(position, setting)
    return CLICKABLE.test(block.name)
  })
}

module.exports = { install }
