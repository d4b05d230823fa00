// Chests, double chests and barrels.

const { withProps } = require('../data/blocks')
const { translate } = require('../data/text')
const { FACES, OPPOSITE, chunkKeyAt, turn } = require('../geometry')
const { slotsOf, storageMenu } = require('../windows/menu')
const { openMenu } = require('../windows/opening')
const { canKeepOpen, containerAt } = require('./containers')

/** @param {Block} block */
const isChest = ({ name }) => name === 'chest' || name === 'trapped_chest'

/** The side on which half of a double chest has its partner. @param {Block} block */
function partnerSide({ props }) {
  if (props.type !== 'left' && props.type !== 'right') return null
  return turn(props.facing, props.type === 'left' ? 1 : -1)
}

/** @param {Block} a @param {Block} b */
const alike = (a, b) => a.name === b.name && a.props.facing === b.props.facing

/** Whether `other`, on one side of a chest, is a half that points back at it. @param {Block} block @param {Block} other @param {string} side */
const pairsWith = (block, other, side) =>
  alike(other, block) && partnerSide(other) === OPPOSITE[side]

/**
 * A chest placed beside a single one that faces the same way joins it. Sneaking keeps it apart,
 * unless it is placed against that chest.
 * @param {BlockUse} use @param {Vec3} position @param {Block} block
 */
function joinedChest({ player, face }, position, block) {
  if (!isChest(block)) return block
  for (const type of ['left', 'right']) {
    const half = withProps(block, { type })
    const side = /** @type {string} */ (partnerSide(half))
    const other = player.game.blockBeside(position, side)
    const meant = !player.sneaking || side === OPPOSITE[face]
    if (meant && alike(other, block) && other.props.type === 'single') return half
  }
  return block
}

/** The containers behind one window, upper rows first. @param {Game} game @param {Vec3} position */
function halvesAt(game, position) {
  const block = game.block(position)
  const side = partnerSide(block)
  const cells = [position]
  if (side) {
    const beside = position.plus(FACES[side])
    if (pairsWith(block, game.block(beside), side)) cells.push(beside)
    if (block.props.type === 'left') cells.reverse()
  }
  return cells.flatMap((cell) => containerAt(game, cell) ?? [])
}

/** @param {Game} game @param {Vec3} position */
function isLidBlocked(game, position) {
  const above = game.blockBeside(position, 'up')
  return above.isCube && !above.info.transparent
}

/** @type {WeakMap<Container, number>} */
const viewers = new WeakMap()

/** Opens or shuts the lid for those who can see it. @param {Game} game @param {Container} container @param {number} change */
function countViewer(game, container, change) {
  const { position } = container
  const count = (viewers.get(container) ?? 0) + change
  viewers.set(container, count)
  if (containerAt(game, position) !== container) return
  const block = game.block(position)
  if (!isChest(block)) return game.setProps(position, { open: count > 0 })
  const audience = [...game.players].filter(({ view }) => view.chunks.has(chunkKeyAt(position)))
  const lid = { location: position, byte1: 1, byte2: count, blockId: block.info.id }
  game.broadcast('block_action', lid, audience)
}

/** @param {Player} player @param {Container[]} halves */
function open(player, halves) {
  const size = halves.length * 27
  const menu = storageMenu(
    player,
    halves.flatMap(({ items }) => slotsOf(items)),
  )
  menu.stillValid = () => halves.every((half) => canKeepOpen(player, half))
  menu.onClose = () => {
    for (const half of halves) countViewer(player.game, half, -1)
  }
  const title = halves[0].name === 'barrel' ? 'barrel' : halves.length > 1 ? 'chestDouble' : 'chest'
  openMenu(menu, `rows${size / 9}`, translate(`container.${title}`))
  for (const half of halves) countViewer(player.game, half, 1)
}

/** @param {Game} game */
function install(game) {
  game.blockUses.push(({ player, position, block }) => {
    if (!isChest(block) && block.name !== 'barrel') return false
    const halves = halvesAt(game, position)
    const lidBlocked = halves.some((half) => isLidBlocked(game, half.position))
    if (!isChest(block) || !lidBlocked) open(player, halves)
    return true
  })
  game.updates.onChange(isChest, (position, block, from) => {
    if (!from) return
    const other = game.blockBeside(position, from)
    if (block.props.type === 'single' && pairsWith(block, other, from)) {
      game.setProps(position, { type: other.props.type === 'left' ? 'right' : 'left' })
    } else if (from === partnerSide(block) && other.name !== block.name) {
      game.setProps(position, { type: 'single' })
    }
  })
}

module.exports = { install, halvesAt, isLidBlocked, joinedChest }
