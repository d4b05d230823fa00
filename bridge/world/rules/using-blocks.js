const { Vec3 } = require('vec3')
const { OFF_HAND } = require('../entities/inventory')
const { toVec3, FACES } = require('../geometry')
const { correctBlock } = require('../net/block-sync')
const { isSpawnProtected, mayBuild } = require('./protection')
const { reachesBlock } = require('./reach')

/** The block answers first, unless the player sneaks with something in hand. @param {BlockUse} use */
function respond(use) {
  const { player, slot } = use
  const { game, inventory } = player
  const passesBlock = slot === OFF_HAND || (player.sneaking && (player.held || inventory[OFF_HAND]))
  if (!passesBlock && game.blockUses.some((handle) => handle(use))) return
  if (inventory[slot] && mayBuild(player)) game.itemUses.some((handle) => handle(use))
}

/** @param {Game} game */
function install(game) {
  game.onAction('block_place', (player, packet) => {
    const position = toVec3(packet.location)
    const cursor = new Vec3(packet.cursorX, packet.cursorY, packet.cursorZ)
    const face = Object.keys(FACES)[packet.direction]
    const onBlock = cursor.toArray().every((at) => Math.abs(at - 0.5) <= 1)
    if (!face || !onBlock || !reachesBlock(player, position)) return
    const allowed = player.teleportedAt === null && player.gameMode !== 'spectator'
    if (allowed && !isSpawnProtected(player, position)) {
      const slot = player.slotOfHand(packet.hand)
      respond({ player, position, block: game.block(position), face, cursor, slot })
    }
    // Whether or not anything happened, the client is told of both blocks it may have guessed at.
    correctBlock(player, position)
    correctBlock(player, position.plus(FACES[face]))
  })
}

module.exports = { install }
