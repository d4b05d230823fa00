/** Each tick runs these in order: the world, then the players, then what clients are told. */
const RULES = [
  require('./time'),
  require('./entity-ticks'),
  require('./containers'),
  require('./chests'),
  require('./furnaces'),
  require('./crafting-table'),
  require('./support'),
  require('./wild-plants'),
  require('./doors'),
  require('./clickable-blocks'),
  require('./connecting-blocks'),
  require('./falling-blocks'),
  require('./fluids'),
  require('./currents'),
  require('./zombies'),
  require('./animals'),
  require('./mob-loot'),

  require('./movement'),
  require('./hovering'),
  require('./hands'),
  require('./digging'),
  require('./using-blocks'),
  require('./placing'),
  require('./tilling'),
  require('./buckets'),
  require('./wearing-armour'),
  require('./attacking'),
  require('./pickup'),
  require('./eating'),
  require('./hunger'),
  require('./effects'),
  require('./drowning'),
  require('./burning'),
  require('./cactus'),
  require('./suffocation'),
  require('./fall-damage'),
  require('./death'),
  require('./chat'),
  require('./paper/anti-xray'),
  require('./paper/extra-windows'),
  require('./statistics'),

  require('../net/block-sync'),
  require('../net/chunk-stream'),
  require('./windows'),
  require('../net/entity-sync'),
]

/** @param {Game} game */
function installRules(game) {
  for (const rule of RULES) rule.install(game)
}

module.exports = { installRules }
