const { translate } = require('../data/text')
const { weaponOf } = require('../data/weapons')
const { wear } = require('../entities/inventory')
const { Living } = require('../entities/living')
const { lookVector } = require('../geometry')
const { hurt, knockBack } = require('./damage')
const { reachesEntity } = require('./reach')

const ATTACK = 1

/** When each player last swung or changed weapon. @type {WeakMap<Player, {tick: number, item: string | undefined}>} */
const cooldowns = new WeakMap()

/** @param {Player} player */
const restartCooldown = (player) =>
  cooldowns.set(player, { tick: player.game.ticks, item: player.held?.name })

/** @param {Player} player @param {Living} target */
function attack(player, target) {
  const weapon = weaponOf(player.held)
  const cooldown = cooldowns.get(player)
  const waited =
    cooldown && cooldown.item === player.held?.name ? player.game.ticks - cooldown.tick : 0
  const charge = Math.min(1, ((waited + 0.5) * weapon.speed) / 20)
  restartCooldown(player)
  const strong = charge > 0.9
  const critical = strong && player.fallDistance > 0 && !player.onGround && !player.sprinting
  const base = weapon.damage + 3 * player.level('strength') - 4 * player.level('weakness')
  const damage = base * (0.2 + 0.8 * charge ** 2) * (critical ? 1.5 : 1)
  if (!hurt(target, damage, { type: 'player_attack', attacker: player })) return
  if (strong && player.sprinting) knockBack(target, lookVector(player.yaw, 0), 0.5)
  if (weapon.wear) wear(player, player.selected, weapon.wear)
  player.tire(0.1)
}

/** @param {Game} game */
function install(game) {
  game.onAction('use_entity', (player, { target: id, mouse }) => {
    const target = game.entities.get(id)
    if (mouse !== ATTACK || player.gameMode === 'spectator') return
    if (!target || !reachesEntity(player, target)) return
    if (target === player || /^(item|arrow)$/.test(target.type)) {
      player.connection.kick(translate('multiplayer.disconnect.invalid_entity_attacked'))
    } else if (target instanceof Living) attack(player, target)
  })
  game.onAction('arm_animation', restartCooldown)
  game.everyPlayerTick((player) => {
    const cooldown = cooldowns.get(player)
    if (!cooldown || cooldown.item !== player.held?.name) restartCooldown(player)
  })
}

module.exports = { install }
