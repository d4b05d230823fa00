// A rabbit moves in hops, and runs from a player who holds none of its food.
const { jitter } = require('../data/chance')
const { isLuredBy } = require('./breeding')
const { facesDanger } = require('./strolling')

const SHY_DISTANCE = 8
const FLIGHT_DISTANCE = 16
const [STROLLING, LURED, FLEEING] = [0.6, 1, 2.2]
const [LOW_HOP, HIGH_HOP] = [0.2, 0.3]
const [SHORT_REST_TICKS, LONG_REST_TICKS] = [1, 10]

/** @type {WeakMap<Mob, {landedAt: number, flight: Vec3 | null}>} */
const states = new WeakMap()

/** Away from the first player who is too near. @param {Mob} rabbit @param {Player[]} near */
function wayOut({ position }, near) {
  const threat = near.find((player) => player.position.distanceTo(position) < SHY_DISTANCE)
  if (!threat) return null
  const angle = Math.atan2(position.z - threat.position.z, position.x - threat.position.x)
  const heading = angle + jitter(Math.PI / 2)
  const [dx, dz] = [Math.cos(heading), Math.sin(heading)]
  return position.offset(FLIGHT_DISTANCE * dx, 0, FLIGHT_DISTANCE * dz)
}

/** @param {Mob} rabbit */
function hop(rabbit) {
  const state = states.get(rabbit) ?? { landedAt: 0, flight: null }
  states.set(rabbit, state)
  const players = [...rabbit.watchers]
  const isLured = players.some((player) => isLuredBy(rabbit, player))
  const isFleeing = rabbit.goal !== null && rabbit.goal === state.flight
  const flight = isLured || isFleeing ? null : wayOut(rabbit, players)
  if (flight) {
    rabbit.stop()
    rabbit.goal = state.flight = flight
    if (facesDanger(rabbit)) rabbit.goal = null
  }
  const isMoving = rabbit.goal !== null || rabbit.path.length > 0
  const isFast = rabbit.hurry === FLEEING || (isMoving && rabbit.goal === state.flight)
  const usual = isLured ? LURED : STROLLING
  rabbit.hurry = isFast ? FLEEING : usual
  if (!rabbit.onGround) {
    state.landedAt = rabbit.age + 1
  } else if (rabbit.age < state.landedAt + (isFast ? SHORT_REST_TICKS : LONG_REST_TICKS)) {
    rabbit.hurry = 0
  } else if (isMoving) {
    rabbit.velocity.y = rabbit.hurry > STROLLING ? HIGH_HOP : LOW_HOP
  }
}

/** @param {Game} game */
function install(game) {
  game.everyMobTick(['rabbit'], hop)
}

module.exports = { install }
