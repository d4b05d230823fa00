// Makes the Minecraft libraries cheaper without changing what they do. Require it before them.
// MINEFLEET_TUNING=off leaves them as published, to tell a fault of ours from one of theirs.
if (process.env.MINEFLEET_TUNING !== 'off') {
  require('./diet')
  require('./hot-paths')
  require('./codecs')
}
