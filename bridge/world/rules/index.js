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
  require('./doors'),
  require('./fixtures'),
  require('./linking'),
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
  require('./dressing'),
  require('./attacking'),
  require('./pickup'),
  require('./eating'),
  require('./hunger'),
  require('./effects'),
  require('./drowning'),
  require('./burning'),
  require('./prickles'),
  require('./suffocation'),
  require('./fall-damage'),
  require('./death'),
  require('./chat'),

  require('../net/block-sync'),
  require('../net/chunk-stream'),
  require('./windows'),
  require('../net/entity-sync'),
]

/** Paper's collision check and most of its extra windows are asked for by the rules above. */
const PAPER_RULES = [require('./paper/extra-windows')]

/** @param {Game} game */
function installRules(game) {
  if (game.settings.rules === 'paper') for (const rule of PAPER_RULES) rule.install(game)
  for (const rule of RULES) rule.install(game)
}

module.exports = { installRules }
