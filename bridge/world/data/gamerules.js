// Defaults. The last group governs things that never happen here, and is accepted so that one
// set-up script serves this world and a real server.
module.exports = {
  doDaylightCycle: true,
  doImmediateRespawn: false,
  doMobLoot: true,
  doTileDrops: true,
  drowningDamage: true,
  fallDamage: true,
  fireDamage: true,
  keepInventory: false,
  naturalRegeneration: true,
  sendCommandFeedback: true,
  showDeathMessages: true,
  commandModificationBlockLimit: 32768,
  // Not one of the game's. Off, it plays a server that is busy generating land.
  sendChunks: true,

  announceAdvancements: true,
  doFireTick: true,
  doInsomnia: true,
  doMobSpawning: true,
  doPatrolSpawning: true,
  doTraderSpawning: true,
  doWeatherCycle: true,
  logAdminCommands: true,
  mobGriefing: true,
  randomTickSpeed: 3,
  spawnRadius: 0,
}
