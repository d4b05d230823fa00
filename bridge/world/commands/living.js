const { translate } = require('../data/text')
const { Living } = require('../entities/living')
const { DAMAGE_TYPES, hurt } = require('../rules/damage')
const { EFFECTS, addEffect, removeEffect } = require('../rules/effects')
const { readResource } = require('./arguments')
const { decimal, failure } = require('./reader')
const { aboutTargets, readEntities, readEntity, selfOf } = require('./selectors')

const INSTANT = /^(instant_.*|saturation)$/

/** @type {Command} */
function kill(reader, source) {
  const targets = reader.more ? readEntities(reader, source) : [selfOf(source)]
  reader.end()
  for (const target of targets) {
    if (target instanceof Living) hurt(target, Number.MAX_VALUE, { type: 'generic_kill' })
    else target.remove()
  }
  return aboutTargets('commands.kill.success', targets)
}

/** @type {Command} */
function damage(reader, source) {
  const target = readEntity(reader, source)
  const amount = reader.number(0)
  const type = reader.more
    ? readResource(reader, 'damage_type', (name) => DAMAGE_TYPES.includes(name))
    : 'generic'
  const attacker = reader.accept('by') ? readEntity(reader, source) : undefined
  reader.end()
  if (!(target instanceof Living && hurt(target, amount, { type, attacker }))) {
    throw failure('commands.damage.invulnerable')
  }
  return translate('commands.damage.success', decimal(amount), target.name)
}

/** @type {Command} */
function effect(reader, source) {
  const giving = reader.choice('give', 'clear') === 'give'
  const targets = giving || reader.more ? readEntities(reader, source) : [selfOf(source)]
  const beings = targets.filter((target) => target instanceof Living)
  if (!giving && !reader.more) {
    const cleared = beings.flatMap((being) =>
      [...being.effects.keys()].map((name) => removeEffect(being, name)),
    )
    if (cleared.length === 0) throw failure('commands.effect.clear.everything.failed')
    return aboutTargets('commands.effect.clear.everything.success', targets)
  }
  const name = readResource(reader, 'mob_effect', (id) => EFFECTS.has(id))
  // The duration of an instant effect counts in ticks.
  const [usual, unit] = INSTANT.test(name) ? [1, 1] : [30, 20]
  let [ticks, amplifier] = [usual * unit, 0]
  if (giving && reader.more)
    ticks = reader.accept('infinite') ? -1 : reader.integer(1, 1_000_000) * unit
  if (giving && reader.more) amplifier = reader.integer(0, 255)
  if (giving && reader.more) reader.boolean()
  reader.end()
  const changed = beings.filter((being) =>
    giving ? addEffect(being, name, ticks, amplifier) : removeEffect(being, name),
  )
  const key = `commands.effect.${giving ? 'give' : 'clear.specific'}`
  if (changed.length === 0) throw failure(`${key}.failed`)
  const label = translate(`effect.minecraft.${name}`)
  return aboutTargets(`${key}.success`, targets, (who) => [label, who])
}

module.exports = { kill, damage, effect }
