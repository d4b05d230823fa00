// Defaults. The last group governs things that never happen here, and is accepted so that one
// set-up script serves this world and a real server.
module.exports = {
  doDaylightCycle: true,
  doImmediateRespawn: false,
  doMobLoot: true,
  // The game's default is true. Here a generator must ask for that.
  doMobSpawning: false,
  doTileDrops: true,
  drowningDamage: true,
  fallDamage: true,
  fireDamage: true,
  freezeDamage: true,
  keepInventory: false,
  mobGriefing: true,
  naturalRegeneration: true,
  playersSleepingPercentage: 100,
  randomTickSpeed: 3,
  sendCommandFeedback: true,
  showDeathMessages: true,
  commandModificationBlockLimit: 32768,
  // Not one of the game's. Off, it plays a server that is busy generating land.
  sendChunks: true,

  announceAdvancements: true,
  doFireTick: true,
  doInsomnia: true,
  doPatrolSpawning: true,
  doTraderSpawning: true,
  doWeatherCycle: true,
  logAdminCommands: true,
  spawnRadius: 0,
}
