const { translate } = require('../data/text')
const { obstaclesIn } = require('../entities/physics')
const { GAME_MODES, Player } = require('../entities/player')
const { MAX_Y } = require('../geometry')
const log = require('../log')
const { wake } = require('../rules/beds')
const { sendEffect } = require('../rules/effects')
const { tickingState, timePacket } = require('../rules/time')
const { restorePlayer, savePlayer } = require('../storage/saved-entities')
const { closeMenu } = require('../windows/opening')
const { sendChunks } = require('./chunk-stream')

const OVERWORLD = 'minecraft:overworld'

/** @param {Player} player */
function worldState({ game, gameMode }) {
  return {
    dimension: 0,
    name: OVERWORLD,
    hashedSeed: 0n,
    gamemode: gameMode,
    previousGamemode: 255,
    isDebug: false,
    isFlat: game.settings.generator === 'flat',
    portalCooldown: 0,
    seaLevel: 63,
  }
}

/** @param {Player[]} players */
function listing(players) {
  return {
    action: { add_player: true, update_game_mode: true, update_listed: true, update_latency: true },
    data: players.map(({ uuid, name, gameMode }) => ({
      uuid,
      player: { name, properties: [] },
      gamemode: GAME_MODES.indexOf(gameMode),
      listed: 1,
      latency: 0,
    })),
  }
}

/** Stands a player at its spawn point, or on top of whatever was built there. @param {Player} player */
function standAtSpawn(player) {
  const { game } = player
  player.position = (player.spawnPoint ?? game.spawn).offset(0.5, 0, 0.5)
  while (player.position.y < MAX_Y && obstaclesIn(game, player.box()).length > 0)
    player.position.y++
}

/** Puts a player into the world, on joining and on respawning. @param {Game} game @param {Player} player */
function enter(game, player) {
  game.players.add(game.add(player))
  // The order in which bots have joined must not decide who picks an item up.
  if (game.pacer.isLockstep)
    game.players = new Set([...game.players].sort((a, b) => (a.name < b.name ? -1 : 1)))
  player.send('difficulty', { difficulty: game.difficulty, difficultyLocked: false })
  player.sendAbilities()
  player.send('held_item_slot', { slot: player.selected })
  player.teleport(player.position)
  player.send('update_time', timePacket(game))
  player.send('spawn_position', { location: game.spawn, angle: 0 })
  player.send('game_state_change', { reason: 'level_chunks_load_start', gameMode: 0 })
  player.send('set_ticking_state', tickingState(game))
  player.menu.sendAll()
  player.send('experience', { experienceBar: 0, level: 0, totalExperience: 0 })
  for (const name of player.effects.keys()) sendEffect(player, name)
  sendChunks(game, player)
}

/** @param {Game} game @param {Connection} connection */
function join(game, connection) {
  const player = new Player(game, connection)
  const saved = game.absent.get(player.name)
  if (saved) restorePlayer(player, saved)
  else standAtSpawn(player)
  game.absent.delete(player.name)
  player.send('login', {
    entityId: player.id,
    isHardcore: false,
    worldNames: [OVERWORLD],
    maxPlayers: 100,
    viewDistance: game.settings.viewDistance,
    simulationDistance: game.settings.viewDistance,
    reducedDebugInfo: false,
    enableRespawnScreen: !game.gamerules.doImmediateRespawn,
    doLimitedCrafting: false,
    worldState: worldState(player),
    enforcesSecureChat: false,
  })
  game.pacer.offerChannel(connection)
  game.announce(translate('multiplayer.player.joined', player.name))
  game.broadcast('player_info', listing([player]))
  player.send('player_info', listing([...game.players, player]))
  enter(game, player)
  log.info(`${player.name} joined`)
}

/** @param {Game} game @param {Player} player @param {string} reason */
function leave(game, player, reason) {
  game.players.delete(player)
  game.viewChanged()
  wake(player)
  closeMenu(player)
  player.remove()
  game.absent.set(player.name, savePlayer(player))
  game.broadcast('player_remove', { players: [player.uuid] })
  game.announce(translate('multiplayer.player.left', player.name))
  log.info(`${player.name} left: ${reason}`)
}

module.exports = { join, leave, enter, standAtSpawn, worldState }
