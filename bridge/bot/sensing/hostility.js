// Whether a mob means harm now.

/** Spiders are calm in bright light, and piglins when young or towards a player who wears gold. */
const OFTEN_NEUTRAL = new Set(['spider', 'cave_spider', 'piglin'])
/** The bit of a mob's flags that the server sets while the mob goes for a target. */
const AGGRESSIVE = 0x04

/**
 * @param {Session} session
 * @param {any} mob
 */
function isHostile({ bot, knownNames }, mob) {
  if (!knownNames.hostile.has(mob.name)) return false
  if (!OFTEN_NEUTRAL.has(mob.name)) return true
  const flagsKey = bot.registry.version['>=']('1.17') ? 15 : 14
  return Boolean(mob.metadata?.[flagsKey] & AGGRESSIVE)
}

module.exports = { isHostile }
