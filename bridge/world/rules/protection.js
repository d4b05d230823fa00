/** Near spawn only operators may dig, build or use blocks. @param {Player} player @param {Vec3} position */
function isSpawnProtected({ game, isOp }, position) {
  const radius = game.settings.spawnProtection
  const { x, z } = position.minus(game.spawn).abs()
  return radius > 0 && !isOp && Math.max(x, z) <= radius
}

/** Adventure and spectator mode change no blocks. @param {Player} player */
const mayBuild = ({ gameMode }) => gameMode === 'survival' || gameMode === 'creative'

module.exports = { isSpawnProtected, mayBuild }
