const LONGEST_MOVE = 10
/** Up to this many moves in one tick are put down to lag, and each adds to the allowance. */
const MOST_BUNCHED_MOVES = 5

/** @type {WeakMap<Player, {tick: number, teleportId: number, from: Vec3, moves: number}>} */
const bursts = new WeakMap()

/** Counts a move, and judges it along with the others of this tick. @param {Player} player @param {Vec3} target */
function isSpeeding(player, target) {
  const { game, position, connection } = player
  const { teleportId } = connection
  let burst = bursts.get(player)
  if (burst?.tick !== game.ticks || burst.teleportId !== teleportId) {
    burst = { tick: game.ticks, teleportId, from: position, moves: 0 }
    bursts.set(player, burst)
  }
  burst.moves++
  const allowance = LONGEST_MOVE * Math.sqrt(burst.moves > MOST_BUNCHED_MOVES ? 1 : burst.moves)
  return target.distanceTo(position) > LONGEST_MOVE || target.xzDistanceTo(burst.from) > allowance
}

module.exports = { isSpeeding }
