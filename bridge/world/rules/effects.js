const { speciesOf } = require('../data/mobs')
const { data } = require('../data/registry')
const { Player } = require('../entities/player')
const { hurt } = require('./damage')

/** The effects by the names that commands use. */
const EFFECTS = new Map(
  data.effectsArray.map((effect) => [
    effect.name
      .replace(/(?<=.)[A-Z]/g, '_$&')
      .toLowerCase()
      .replace('bad_luck', 'unluck'),
    effect,
  ]),
)
const SHOW_PARTICLES_AND_ICON = 6

/** Tells a player how one of its effects stands now. @param {Living} being @param {string} name */
function sendEffect(being, name) {
  if (!(being instanceof Player)) return
  const ids = { entityId: being.id, effectId: EFFECTS.get(name)?.id }
  const effect = being.effects.get(name)
  if (!effect) return being.send('remove_entity_effect', ids)
  const { amplifier, ticks: duration } = effect
  being.send('entity_effect', { ...ids, amplifier, duration, flags: SHOW_PARTICLES_AND_ICON })
}

/**
 * @param {Living} being @param {string} name @param {number} ticks -1 for ever @param {number} amplifier
 * @returns {boolean} false if it already has something as good
 */
function addEffect(being, name, ticks, amplifier) {
  const had = being.effects.get(name)
  const outlasts = had && (had.ticks === -1 || (ticks !== -1 && had.ticks >= ticks))
  if (had && (had.amplifier > amplifier || (had.amplifier === amplifier && outlasts))) return false
  being.effects.set(name, { amplifier, ticks })
  if (name === 'absorption') being.absorption = Math.max(being.absorption, 4 * (amplifier + 1))
  sendEffect(being, name)
  return true
}

/** @param {Living} being @param {string} name */
function removeEffect(being, name) {
  if (!being.effects.delete(name)) return false
  if (name === 'absorption') being.absorption = 0
  sendEffect(being, name)
  return true
}

/** @param {Living} being @param {string} name @param {number} amplifier @param {number} clock */
function applyEffect(being, name, amplifier, clock) {
  const strength = 2 ** Math.min(amplifier, 30)
  /** @param {number} period */
  const due = (period) => clock % Math.max(1, Math.floor(period / strength)) === 0
  if (name === 'regeneration' && due(50)) being.heal(1)
  if (name === 'poison' && due(25) && being.health > 1) hurt(being, 1, { type: 'magic' })
  if (name === 'wither' && due(40)) hurt(being, 1, { type: 'wither' })
  if (name !== 'instant_health' && name !== 'instant_damage') return
  // The two swap for the undead.
  if ((name === 'instant_health') !== Boolean(speciesOf(being.type).undead))
    being.heal(4 * strength)
  else hurt(being, 6 * strength, { type: 'magic' })
}

/** @param {Game} game */
function install(game) {
  game.everyLivingTick((being) => {
    for (const [name, effect] of being.effects) {
      applyEffect(being, name, effect.amplifier, effect.ticks < 0 ? being.age : effect.ticks)
      if (effect.ticks > 0 && --effect.ticks === 0) removeEffect(being, name)
    }
  })
}

module.exports = { install, EFFECTS, addEffect, removeEffect, sendEffect }
