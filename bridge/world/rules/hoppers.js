// A hopper passes one item on and takes one from above, and then rests for eight ticks.

const { FURNACES, fuelTicks } = require('../data/smelting')
const { less, sameKind, stackLimit } = require('../data/stacks')
const { translate } = require('../data/text')
const { DroppedItem } = require('../entities/dropped-item')
const { FACES, overlaps, shifted } = require('../geometry')
const { slotsOf, storageMenu } = require('../windows/menu')
const { openMenu } = require('../windows/opening')
const { halvesAt } = require('./chests')
const { canKeepOpen, containerAt, isShulkerBox } = require('./containers')

const COOLDOWN_TICKS = 8
/** Its bowl, and the block above it. @type {Box} */
const INTAKE = [0, 11 / 16, 0, 1, 2, 1]
const [INPUT, FUEL, OUTPUT] = [0, 1, 2]

/** @type {WeakMap<Container, number>} */
const restsUntil = new WeakMap()

/**
 * The slots that a hopper reaches. A furnace is filled from above, fuelled from the side, and
 * emptied from below.
 * @param {Game} game @param {Vec3} position @param {'above' | 'side' | 'below'} from
 * @returns {Slot[]}
 */
function slotsAt(game, position, from) {
  const { name } = game.block(position)
  const slots = (
    /chest$/.test(name) ? halvesAt(game, position) : [containerAt(game, position)]
  ).flatMap((one) => slotsOf(one?.items ?? []))
  if (isShulkerBox(name))
    return slots.map((slot) => ({ ...slot, accepts: (stack) => !isShulkerBox(stack.name) }))
  if (!(name in FURNACES)) return slots
  if (from === 'side') return [{ ...slots[FUEL], accepts: (stack) => fuelTicks(stack.name) > 0 }]
  return [slots[from === 'above' ? INPUT : OUTPUT]]
}

/** @param {Slot[]} slots @param {Stack} stack @returns {Stack | null} what is left over */
function insert(slots, stack) {
  /** @type {Stack | null} */
  let left = stack
  for (const { items, index, accepts } of slots) {
    const present = items[index]
    if (!left || accepts?.(left) === false || (present && !sameKind(present, left))) continue
    const moved = Math.min(left.count, stackLimit(left) - (present?.count ?? 0))
    if (moved > 0) items[index] = { ...left, count: moved + (present?.count ?? 0) }
    left = less(left, moved)
  }
  return left
}

/** @param {Slot[]} source @param {Slot[]} target */
function moveOne(source, target) {
  return source.some(({ items, index }) => {
    const stack = items[index]
    if (!stack || insert(target, { ...stack, count: 1 })) return false
    items[index] = less(stack, 1)
    return true
  })
}

/** @param {Game} game @param {Container} hopper */
function takeFromAbove(game, { position, items }) {
  const [above, own] = [position.plus(FACES.up), slotsOf(items)]
  if (containerAt(game, above)) return moveOne(slotsAt(game, above, 'below'), own)
  if (game.block(above).isCube) return false
  return game.entities.values().some((entity) => {
    if (!(entity instanceof DroppedItem && overlaps(shifted(INTAKE, position), entity.box())))
      return false
    const left = insert(own, entity.stack)
    if (!left) entity.remove()
    else if (left.count < entity.stack.count) entity.hold(left)
    return !left
  })
}

/** @param {Game} game @param {Container} hopper */
function work(game, hopper) {
  const { facing, enabled } = game.block(hopper.position).props
  if (enabled !== 'true' || game.gameTime < (restsUntil.get(hopper) ?? 0)) return
  const outlet = hopper.position.plus(FACES[facing])
  const next = containerAt(game, outlet)
  const wasEmpty = next?.name === 'hopper' && !next.items.some(Boolean)
  const hasPassed = moveOne(
    slotsOf(hopper.items),
    slotsAt(game, outlet, facing === 'down' ? 'above' : 'side'),
  )
  if (hasPassed && wasEmpty) restsUntil.set(next, game.gameTime + COOLDOWN_TICKS)
  if (takeFromAbove(game, hopper) || hasPassed)
    restsUntil.set(hopper, game.gameTime + COOLDOWN_TICKS)
}

/** @param {Game} game */
function install(game) {
  game.blockUses.push(({ player, position, block }) => {
    const hopper = block.name === 'hopper' && containerAt(game, position)
    if (!hopper) return false
    const menu = storageMenu(player, slotsOf(hopper.items))
    menu.stillValid = () => canKeepOpen(player, hopper)
    openMenu(menu, 'hopper', translate('container.hopper'))
    return true
  })
  game.everyWorldTick(() => {
    for (const container of game.containers.values()) {
      if (container.name === 'hopper' && game.isLoaded(container.position)) work(game, container)
    }
  })
}

module.exports = { install }
