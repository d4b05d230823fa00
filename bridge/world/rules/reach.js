const { distanceToBox, shifted } = require('../geometry')

/**
 * Measured from the eyes to the block's nearest point. The server allows some slack over the
 * client's 4.5 blocks, and does not check the line of sight.
 * @param {Player} player @param {Vec3} position
 */
function reachesBlock(player, position, slack = 1) {
  const cube = shifted([0, 0, 0, 1, 1, 1], position)
  return distanceToBox(player.eyes, cube) < (player.gameMode === 'creative' ? 5 : 4.5) + slack
}

/** @param {Player} player @param {Entity} entity */
function reachesEntity(player, entity) {
  return distanceToBox(player.eyes, entity.box()) < (player.gameMode === 'creative' ? 5 : 3) + 1
}

/** Whether a window may stay open on a block. @param {Player} player @param {Vec3} position */
const staysInReach = (player, position) => reachesBlock(player, position, 4)

module.exports = { reachesBlock, reachesEntity, staysInReach }
