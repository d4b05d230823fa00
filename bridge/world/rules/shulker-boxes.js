// A shulker box needs half a block of room for its lid, and takes no other shulker box.

const { translate } = require('../data/text')
const { FACES } = require('../geometry')
const { slotsOf, storageMenu } = require('../windows/menu')
const { openMenu } = require('../windows/opening')
const { canKeepOpen, containerAt, isShulkerBox } = require('./containers')

/** @param {Game} game @param {Vec3} position @param {string} facing */
function hasRoomToOpen(game, position, facing) {
  const step = FACES[facing].toArray()
  const axis = step.findIndex(Boolean)
  const { shapes } = game.blockBeside(position, facing)
  return shapes.every((box) => (step[axis] > 0 ? box[axis] >= 0.5 : box[axis + 3] <= 0.5))
}

/** @param {Game} game */
function install(game) {
  game.blockUses.push(({ player, position, block }) => {
    const box = isShulkerBox(block.name) && containerAt(game, position)
    if (!box || !hasRoomToOpen(game, position, block.props.facing)) return Boolean(box)
    const accepts = (/** @type {Stack} */ stack) => !isShulkerBox(stack.name)
    const menu = storageMenu(
      player,
      slotsOf(box.items).map((slot) => ({ ...slot, accepts })),
    )
    menu.stillValid = () => canKeepOpen(player, box)
    openMenu(menu, 'shulker_box', translate('container.shulkerBox'))
    return true
  })
}

module.exports = { install }
