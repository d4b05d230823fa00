/** Near spawn only operators may dig, build or use blocks. @param {Player} player @param {Vec3} position */
function isSpawnProtected({ game, isOp }, position) {
  const radius = game.settings.spawnProtection
  const distance = Math.max(
    Math.abs(position.x - game.spawn.x),
    Math.abs(position.z - game.spawn.z),
  )
  return radius > 0 && !isOp && distance <= radius
}

/** Adventure and spectator mode change no blocks. @param {Player} player */
const mayBuild = ({ gameMode }) => gameMode === 'survival' || gameMode === 'creative'

module.exports = { isSpawnProtected, mayBuild }
