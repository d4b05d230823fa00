// The death and respawn of players.

const { random } = require('../data/chance')
const { data } = require('../data/registry')
const { toNbt, translate } = require('../data/text')
const { throwFrom } = require('../entities/dropped-item')
const { Player } = require('../entities/player')
const { enter, standAtSpawn, worldState } = require('../net/presence')
const { closeMenu, forceClose } = require('../windows/opening')
const { bedsideOf } = require('./beds')

const DIED = 3

/** @param {Player} player @param {Harm} harm */
function deathMessage({ name, fallDistance }, { type, attacker }) {
  if (type === 'fall' && fallDistance > 5) return translate('death.fell.accident.generic', name)
  const cause = type.replace(/_attack.*/, '').replace(/_(.)/g, (_, letter) => letter.toUpperCase())
  const key = `death.attack.${type === 'player_explosion' ? 'explosion.player' : cause}`
  const template = data.language[key]
  if (!template || (template.includes('%2') && !attacker))
    return translate('death.attack.generic', name)
  return attacker ? translate(key, name, attacker.name) : translate(key, name)
}

/** @param {Player} player @param {Harm} harm */
function die(player, harm) {
  const { game, inventory } = player
  const message = game.gamerules.showDeathMessages ? deathMessage(player, harm) : ''
  player.send('death_combat_event', { playerId: player.id, message: toNbt(message) })
  if (message) game.announce(message)
  forceClose(player)
  closeMenu(player)
  if (!game.gamerules.keepInventory) {
    for (const stack of inventory) {
      const [angle, speed] = [random() * 2 * Math.PI, random() * 0.5]
      if (stack)
        throwFrom(player, stack).velocity.set(Math.sin(angle) * speed, 0.2, Math.cos(angle) * speed)
    }
    inventory.fill(null)
  }
  player.fireTicks = 0
  player.signal(DIED)
}

/** A new player takes over the connection, so nothing of the last life lingers. @param {Player} dead */
function respawn(dead) {
  const { game, gameMode, spawnPoint, spawnsAtBed } = dead
  game.players.delete(dead)
  dead.remove()
  const player = Object.assign(new Player(game, dead.connection, dead.id), { gameMode })
  Object.assign(player.inventory, dead.inventory)
  player.enderItems = dead.enderItems
  const bedside = spawnsAtBed && bedsideOf(dead)
  if (spawnsAtBed && !bedside)
    player.send('game_state_change', { reason: 'no_respawn_block_available', gameMode: 0 })
  else Object.assign(player, { spawnPoint, spawnsAtBed })
  if (bedside) player.position = bedside
  else standAtSpawn(player)
  player.send('respawn', { worldState: worldState(player), copyMetadata: 0 })
  enter(game, player)
}

/** @param {Game} game */
function install(game) {
  game.on('death', (victim, harm) => {
    if (victim instanceof Player) die(victim, harm)
  })
  game.onPacket('client_command', (player, { actionId }) => {
    if (actionId === 'perform_respawn' && !player.alive) respawn(player)
  })
}

module.exports = { install }
