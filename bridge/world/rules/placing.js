const { isReplaceable, withProps } = require('../data/blocks')
const { useUp } = require('../entities/inventory')
const { Player } = require('../entities/player')
const { FACES, MAX_Y, MIN_Y, grown, overlaps, shifted } = require('../geometry')
const { joinedChest } = require('./chests')
const { settingIn } = require('./concrete')
const { containerAt } = require('./containers')
const { blockOfItem, placedState } = require('./placed-state')
const { otherHalfSide } = require('./support')

/** @param {Entity} entity */
const takesRoom = (entity) =>
  entity instanceof Player ? entity.gameMode !== 'spectator' : !/^(item|arrow)$/.test(entity.type)

/** Whether a player or a mob is in the way. @param {Game} game @param {Vec3} position @param {Block} block */
function isObstructed(game, position, block) {
  const boxes = block.shapes.map((shape) => grown(shifted(shape, position), -1e-7))
  return game.entities
    .values()
    .some((entity) => takesRoom(entity) && boxes.some((box) => overlaps(box, entity.box())))
}

/** Whether the click is on the empty half of a slab. @param {BlockUse} use */
function isOnOpenHalf({ block, face, cursor }) {
  const half = { up: 'top', down: 'bottom' }[face] ?? (cursor.y > 0.5 ? 'top' : 'bottom')
  return half !== block.props.type
}

/**
 * The blocks that a click would set, or none.
 * @param {string} name @param {BlockUse} use @param {number} headYaw @returns {[Vec3, Block][]}
 */
function plan(name, use, headYaw) {
  const { game } = use.player
  /** @param {Block} block */
  const isHalfSlab = (block) =>
    block.name === name && name.endsWith('_slab') && block.props.type !== 'double'
  const completesSlab = isHalfSlab(use.block) && isOnOpenHalf(use)
  const inPlace = completesSlab || isReplaceable(use.block)
  const position = inPlace ? use.position : use.position.plus(FACES[use.face])
  const present = game.block(position)
  // The game's server would set a block in mid-air, but no honest client can click on air.
  if (use.block.isAir || use.block.name === 'water' || use.block.name === 'lava') return []
  if (isHalfSlab(present))
    return [[position, withProps(present, { type: 'double', waterlogged: false })]]
  if (!isReplaceable(present)) return []
  const block = placedState(name, use, position, headYaw)
  if (!block) return []
  const side = otherHalfSide(block)
  if (!side) return [[position, joinedChest(use, position, settingIn(block, present))]]
  const second = position.plus(FACES[side])
  if (!isReplaceable(game.block(second))) return []
  return [
    [position, block],
    [second, withProps(block, { half: 'upper', part: 'head' })],
  ]
}

/** @param {Game} game */
function install(game) {
  // The head follows the body once a tick, and it is the head that aims a piston.
  /** @type {WeakMap<Player, number>} */
  const headYaws = new WeakMap()
  game.everyPlayerTick((player) => headYaws.set(player, player.yaw))
  game.itemUses.push((use) => {
    const name = blockOfItem(use.player.inventory[use.slot]?.name ?? '')
    const blocks = name ? plan(name, use, headYaws.get(use.player) ?? use.player.yaw) : []
    const fits = blocks.every(
      ([at, block]) => at.y >= MIN_Y && at.y <= MAX_Y && !isObstructed(game, at, block),
    )
    if (blocks.length === 0 || !fits) return false
    for (const [position, block] of blocks) game.setBlock(position, block)
    const { contents } = use.player.inventory[use.slot] ?? {}
    if (contents) Object.assign(containerAt(game, blocks[0][0])?.items ?? [], contents)
    useUp(use.player, use.slot)
    return true
  })
}

module.exports = { install }
