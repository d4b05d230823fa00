const { sameKind, stackLimit } = require('../data/stacks')
const { DroppedItem, NEVER } = require('../entities/dropped-item')
const { stow } = require('../entities/inventory')
const { chunkKeyAt, grown, overlaps } = require('../geometry')

/** @param {Player} player @param {DroppedItem} item */
function collect(player, item) {
  const left = stow(player, item.stack)
  // The game says nothing when only a part fits.
  if (left) {
    item.stack = left
    return
  }
  const pickup = { collectedEntityId: item.id, collectorEntityId: player.id }
  item.tell('collect', { ...pickup, pickupItemCount: item.stack.count })
  item.remove()
}

/** The smaller of two touching stacks joins the larger. @param {DroppedItem} a @param {DroppedItem} b */
function merge(a, b) {
  const radius = a.game.settings.itemMergeRadius
  const count = a.stack.count + b.stack.count
  if (a === b || a.removed || b.removed) return
  if (!sameKind(a.stack, b.stack) || count > stackLimit(a.stack)) return
  if (a.pickupDelay === NEVER || b.pickupDelay === NEVER) return
  if (!overlaps(grown(a.box(), radius, Math.max(0, radius - 0.5)), b.box())) return
  const [kept, lost] = a.stack.count > b.stack.count ? [a, b] : [b, a]
  kept.hold({ ...kept.stack, count })
  kept.pickupDelay = Math.max(a.pickupDelay, b.pickupDelay)
  kept.age = Math.min(a.age, b.age)
  lost.remove()
}

/** @param {Game} game */
function install(game) {
  game.everyWorldTick(() => {
    const items = game.active.filter((entity) => entity instanceof DroppedItem)
    for (const neighbours of Map.groupBy(items, ({ position }) => chunkKeyAt(position)).values()) {
      for (const item of neighbours) {
        if (item.age % (item.age < 20 ? 4 : 40) === 0)
          for (const other of neighbours) merge(item, other)
      }
    }
  })
  game.everyTick(() => {
    const ready = [...game.entities.values()]
      .filter((entity) => entity instanceof DroppedItem)
      .filter((item) => item.pickupDelay === 0)
    for (const player of game.players) {
      if (!player.alive || player.gameMode === 'spectator') continue
      const grasp = grown(player.box(), 1, 0.5)
      for (const item of ready)
        if (!item.removed && overlaps(grasp, item.box())) collect(player, item)
    }
  })
}

module.exports = { install }
