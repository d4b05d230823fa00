/** @import { Game } from '../types' */

/** Each tick runs these in order: the world, then the players, then what clients are told. */
const RULES = [
  require('./time'),
  require('./entity-ticks'),
  require('./containers'),
  require('./chests'),
  require('./furnaces'),
  require('./crafting-table'),
  require('./support'),

  require('./movement'),
  require('./hands'),
  require('./digging'),
  require('./using-blocks'),
  require('./placing'),
  require('./pickup'),
  require('./effects'),
  require('./death'),
  require('./chat'),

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
