const { Mob } = require('../entities/mob')
const { reachesEntity } = require('./reach')

const INTERACT = 0

/** @param {Game} game */
function install(game) {
  game.onAction('use_entity', (player, { target, mouse, hand }) => {
    const mob = game.entities.get(target)
    if (mouse !== INTERACT || player.gameMode === 'spectator') return
    if (!(mob instanceof Mob) || !mob.alive || !reachesEntity(player, mob)) return
    const use = { player, mob, slot: player.slotOfHand(hand) }
    game.mobUses.some((handle) => handle(use))
  })
}

module.exports = { install }
