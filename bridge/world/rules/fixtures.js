/** @import { Game } from '../types' */

const FIXTURES =
  /_(bed|button|sign)$|anvil$|shulker_box$|^(cartography|enchanting|smithing)_table$|^(beacon|brewing_stand|comparator|crafter|daylight_detector|dispenser|dropper|ender_chest|grindstone|hopper|lever|loom|note_block|repeater|stonecutter)$/

/**
 * These blocks do nothing here, but they take a right click as they do in the game, so only a
 * sneaking player can build against them.
 * @param {Game} game
 */
function install(game) {
  game.blockUses.push(({ block }) => FIXTURES.test(block.name))
}

module.exports = { install }
