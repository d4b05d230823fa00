const { data } = require('../data/registry')
const { dropFromBlock } = require('../entities/dropped-item')
const { blockKey } = require('../geometry')
const { staysInReach } = require('./reach')

/** @type {Record<string, number>} */
const SIZES = {
  ...{ chest: 27, trapped_chest: 27, barrel: 27, hopper: 5, dispenser: 9, dropper: 9 },
  ...{ furnace: 3, smoker: 3, blast_furnace: 3 },
  ...Object.fromEntries(
    Object.keys(data.blocksByName)
      .filter(isShulkerBox)
      .map((box) => [box, 27]),
  ),
}

/** @param {string} name */
function isShulkerBox(name) {
  return name.endsWith('shulker_box')
}

/**
 * One that came with the terrain is taken over, with its contents, when first asked for.
 * @param {Game} game @param {Vec3} position @param {string} name of the block there
 */
function containerAt(game, position, name = game.block(position).name) {
  const key = blockKey(position)
  if (name in SIZES && !game.containers.has(key)) {
    const contents = game.generator.contents?.(position)
    const items = Array.from({ length: SIZES[name] }, (_, slot) => contents?.items[slot] ?? null)
    game.containers.set(key, { ...contents, name, position, items })
  }
  return game.containers.get(key)
}

/** @param {Player} player @param {Container} container */
const canKeepOpen = (player, container) =>
  containerAt(player.game, container.position) === container &&
  staysInReach(player, container.position)

/** A container comes and goes with its block, and spills when broken. @param {Game} game */
function install(game) {
  game.on('blockReplaced', (position, before, { name }) => {
    if (before.name in SIZES) {
      for (const stack of containerAt(game, position, before.name)?.items ?? []) {
        if (stack && !isShulkerBox(before.name)) dropFromBlock(game, position, stack)
      }
      game.containers.delete(blockKey(position))
    }
    if (name in SIZES) {
      const items = new Array(SIZES[name]).fill(null)
      game.containers.set(blockKey(position), { name, position, items })
    }
  })
}

module.exports = { install, containerAt, canKeepOpen, isShulkerBox }
