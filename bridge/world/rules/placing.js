/** @import { Block, BlockUse, Entity, Game, Vec3 } from '../types' */
const { isReplaceable, withProps } = require('../data/blocks')
const { useUp } = require('../entities/inventory')
const { Player } = require('../entities/player')
const { FACES, MAX_Y, MIN_Y, grown, overlaps, shifted } = require('../geometry')
const { joinedChest } = require('./chests')
const { blockOfItem, candidateStates } = require('./placed-state')
const { isSupported, otherHalfSide } = require('./support')

/** @param {Entity} entity */
const takesRoom = (entity) =>
  entity instanceof Player ? entity.gameMode !== 'spectator' : entity.type !== 'item'

/** Whether a player or a mob is in the way. @param {Game} game @param {Vec3} position @param {Block} block */
function isObstructed(game, position, block) {
  const boxes = block.shapes.map((shape) => grown(shifted(shape, position), -1e-7))
  return game.entities
    .values()
    .some((entity) => takesRoom(entity) && boxes.some((box) => overlaps(box, entity.box())))
}

/** The blocks that a click would set, or none. @param {string} name @param {BlockUse} use @returns {[Vec3, Block][]} */
function plan(name, use) {
  const { game } = use.player
  /** @param {Block} block */
  const isHalfSlab = (block) =>
    block.name === name && name.endsWith('_slab') && block.props.type !== 'double'
  const completesSlab =
    isHalfSlab(use.block) && use.face === (use.block.props.type === 'top' ? 'down' : 'up')
  const inPlace = completesSlab || isReplaceable(use.block)
  const position = inPlace ? use.position : use.position.plus(FACES[use.face])
  const present = game.block(position)
  // The game's server would set a block in mid-air, but no honest client can click on air.
  if (use.block.isAir || use.block.name === 'water' || use.block.name === 'lava') return []
  if (isHalfSlab(present))
    return [[position, withProps(present, { type: 'double', waterlogged: false })]]
  if (!isReplaceable(present)) return []
  const block = candidateStates(name, use, position).find((state) =>
    isSupported(game, position, state),
  )
  if (!block) return []
  const side = otherHalfSide(block)
  if (!side) return [[position, joinedChest(use, position, block)]]
  const second = position.plus(FACES[side])
  if (!isReplaceable(game.block(second))) return []
  return [
    [position, block],
    [second, withProps(block, { half: 'upper', part: 'head' })],
  ]
}

/** @param {Game} game */
function install(game) {
  game.itemUses.push((use) => {
    const name = blockOfItem(use.player.inventory[use.slot]?.name ?? '')
    const blocks = name ? plan(name, use) : []
    const fits = blocks.every(
      ([at, block]) => at.y >= MIN_Y && at.y <= MAX_Y && !isObstructed(game, at, block),
    )
    if (blocks.length === 0 || !fits) return false
    for (const [position, block] of blocks) game.setBlock(position, block)
    useUp(use.player, use.slot)
    return true
  })
}

module.exports = { install }
