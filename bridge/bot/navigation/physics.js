// Makes mineflayer's physics cheaper.
const { fixPhysics, movesLike } = require('./physics-fixes')

/** Effects and the like announce themselves in many ways, so a resting bot looks now and then. */
const LONGEST_REST_TICKS = 10

/**
 * The physics looks up some sixty blocks a tick, and mineflayer builds a whole Block for each, with
 * its light and biome. Only what the block's state decides is read, so one Block a state will do.
 * @param {Bot} bot
 */
function lightWorld(bot) {
  /** @type {Map<number, object>} */
  const byState = new Map()
  const place = { x: 0, y: 0, z: 0 }
  return {
    /** @param {Vec3} point */
    getBlock(point) {
      const position = point.floored()
      const column = bot.world.getColumn(position.x >> 4, position.z >> 4)
      if (!column) return null
      place.x = position.x & 15
      place.y = position.y
      place.z = position.z & 15
      const state = column.getBlockStateId(place)
      if (!byState.has(state)) {
        const block = bot.blockAt(position, false)
        block.type = bot.registry.blocksByName[movesLike(block.name)]?.id ?? block.type
        byState.set(state, block)
      }
      const block = Object.create(byState.get(state) ?? null)
      block.position = position
      return block
    },
  }
}

/** @param {Bot} bot */
function lightenPhysics(bot) {
  const world = lightWorld(bot)
  fixPhysics(bot.physics)
  const { simulatePlayer } = bot.physics
  /** A state that a tick has left as it was. @type {any} */
  let rest
  let restingTicks = 0
  for (const event of ['blockUpdate', 'chunkColumnLoad']) {
    bot.on(event, () => {
      rest = undefined
    })
  }
  bot.physics.simulatePlayer = (/** @type {any} */ player) => {
    const isPassive =
      player.onGround &&
      !player.jumpQueued &&
      !player.jumpTicks &&
      !Object.values(player.control).includes(true)
    const isAs = (/** @type {any} */ { pos, vel }) =>
      isPassive && player.pos.equals(pos) && player.vel.equals(vel)
    if (rest && isAs(rest) && ++restingTicks < LONGEST_REST_TICKS) return player
    const before = { pos: player.pos.clone(), vel: player.vel.clone() }
    simulatePlayer(player, world)
    rest = isAs(before) ? before : undefined
    restingTicks = 0
    return player
  }
}

module.exports = { lightenPhysics }
