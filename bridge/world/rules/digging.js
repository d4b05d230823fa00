const { canHarvest, toolOf } = require('../data/tools')
const { wear } = require('../entities/inventory')
const { correctBlock } = require('../net/block-sync')
const { breakBlock } = require('./breaking')
const { digRate } = require('./dig-speed')
const { isSpawnProtected, mayBuild } = require('./protection')
const { reachesBlock } = require('./reach')
const { toVec3 } = require('../geometry')

const STATUS = { start: 0, cancel: 1, finish: 2 }
/** A client that says it has finished is believed from this much progress on. */
const TOLERATED_PROGRESS = 0.7

/** @typedef {{position: Vec3, since: number}} Dig */
/** @type {WeakMap<Player, Dig>} */
const begun = new WeakMap()
/** Digs that were finished too early. They break once their full time is up. @type {WeakMap<Player, Dig>} */
const delayed = new WeakMap()

/** The rate of this moment counts for the whole dig, as in the game. @param {Player} player @param {Dig} dig */
function progress(player, { position, since }) {
  return digRate(player, player.game.block(position)) * (player.game.ticks - since + 1)
}

/** @param {Player} player @param {Vec3} position */
function harvest(player, position) {
  const { game, held: tool } = player
  const block = game.block(position)
  if (!mayBuild(player)) return correctBlock(player, position)
  const drops = player.mortal && canHarvest(tool, block)
  breakBlock(game, position, { tool, drops })
  if (drops) player.tire(0.005)
  const { kind } = toolOf(tool)
  if (tool?.name === 'shears' || (kind && block.info.hardness)) {
    wear(player, player.selected, kind === 'sword' ? 2 : 1)
  }
}

/** @param {Player} player @param {Vec3} position */
function start(player, position) {
  if (isSpawnProtected(player, position) || !mayBuild(player)) return correctBlock(player, position)
  const dig = { position, since: player.game.ticks }
  const instant = player.gameMode === 'creative' || progress(player, dig) >= 1
  if (instant && !player.game.block(position).isAir) return harvest(player, position)
  const abandoned = begun.get(player)
  if (abandoned) correctBlock(player, abandoned.position)
  begun.set(player, dig)
}

/** @param {Player} player @param {Vec3} position */
function finish(player, position) {
  const dig = begun.get(player)
  if (!dig?.position.equals(position) || player.game.block(position).isAir) return
  begun.delete(player)
  if (progress(player, dig) >= TOLERATED_PROGRESS) harvest(player, position)
  else if (!delayed.has(player)) delayed.set(player, dig)
}

/** @param {Game} game */
function install(game) {
  game.onAction('block_dig', (player, { status, location }) => {
    const position = toVec3(location)
    // Out of reach, the client gets its acknowledgement and nothing else.
    if (!reachesBlock(player, position)) return
    if (status === STATUS.start) start(player, position)
    if (status === STATUS.cancel) begun.delete(player)
    if (status === STATUS.finish) finish(player, position)
  })
  game.everyPlayerTick((player) => {
    const dig = delayed.get(player)
    if (!dig) return
    const gone = game.block(dig.position).isAir
    if (!gone && progress(player, dig) < 1) return
    delayed.delete(player)
    if (!gone) harvest(player, dig.position)
  })
}

module.exports = { install }
