// A bot's route search, steering and physics on a handful of blocks, with no server and no clock.
// That makes thousands of walks cheap. test_random_courses.py walks some on a server.
require('../../bridge/tuning')
const { EventEmitter } = require('node:events')
const { createRequire } = require('node:module')
const { lightenPhysics } = require('../../bridge/bot/navigation/physics')
const { Vec3 } = require('vec3')
const { Walk } = require('../../bridge/bot/navigation/follow-route')
const { AIR, Moves } = require('../../bridge/bot/navigation/moves')
const { hashOf } = require('../../bridge/bot/navigation/nodes')
const { startOf } = require('../../bridge/bot/navigation/start-node')
const { Chunks } = require('../../bridge/bot/sensing/terrain')

// The copy that the bridge has corrected, also where a second one is installed for the linters.
const { Physics, PlayerState } = createRequire(
  require.resolve('../../bridge/bot/navigation/physics'),
)('prismarine-physics')
const registry = require('prismarine-registry')('1.21.4')
const Block = require('prismarine-block')(registry)
const CONTROLS = ['forward', 'back', 'left', 'right', 'jump', 'sprint', 'sneak']
const DOOR_DELAY_TICKS = 3

function stateOf(name, properties) {
  if (!properties) return registry.blocksByName[name].defaultState
  const usual = Block.fromStateId(registry.blocksByName[name].defaultState, 0).getProperties()
  return Block.fromProperties(name, { ...usual, ...properties }, 0).stateId
}

/** Bedrock, wherever nothing else has been set. */
class Course {
  states = new Map()
  bedrock = stateOf('bedrock')

  set(x, y, z, state) {
    this.states.set(hashOf(x, y, z), state)
  }

  get(x, y, z) {
    return this.states.get(hashOf(x, y, z)) ?? this.bedrock
  }

  blockAt({ x, y, z }) {
    const position = new Vec3(x, y, z).floored()
    return Object.assign(Block.fromStateId(this.get(...position.toArray()), 0), { position })
  }

  toggle(position) {
    const { name, stateId } = this.blockAt(position)
    const { half, open } = Block.fromStateId(stateId, 0).getProperties()
    for (const at of half === 'lower' ? [position, position.offset(0, 1, 0)] : [position]) {
      const properties = this.blockAt(at).getProperties()
      this.set(...at.toArray(), stateOf(name, { ...properties, open: !open }))
    }
  }
}

class Walker {
  clicks = []
  ticks = 0
  air = AIR.full
  longestFall = 0
  #fallingFrom = -Infinity

  constructor(course, place) {
    this.course = course
    this.controls = Object.fromEntries(CONTROLS.map((name) => [name, false]))
    this.bot = this.#botAt(place)
    lightenPhysics(this.bot)
    this.session = { bot: this.bot, vitals: { oxygen: 20 }, danger: { ignore() {} } }
    this.session.chunks = new Chunks(this.session)
    this.session.chunks.listen()
  }

  #botAt(place) {
    const { course, controls } = this
    const getColumn = (chunkX, chunkZ) => ({
      getBlockStateId: ({ x, y, z }) => course.get(chunkX * 16 + x, y, chunkZ * 16 + z),
    })
    const write = (name, { location }) => {
      if (name === 'block_place') this.clicks.push({ location, at: this.ticks + DOOR_DELAY_TICKS })
    }
    const entity = { position: new Vec3(...place), velocity: new Vec3(0, 0, 0), effects: {} }
    return Object.assign(new EventEmitter(), {
      ...{ registry, version: '1.21.4', food: 20, jumpTicks: 0, inventory: { slots: [] } },
      entity: { ...entity, yaw: 0, pitch: 0, onGround: false },
      _client: Object.assign(new EventEmitter(), { write }),
      world: { getColumn },
      physics: Physics(registry, null),
      blockAt: (point) => course.blockAt(point),
      look: (yaw) => Object.assign(this.bot.entity, { yaw }),
      lookAt() {},
      swingArm() {},
      supportFeature: () => false,
      getControlState: (name) => controls[name],
      setControlState: (name, isOn) => Object.assign(controls, { [name]: isOn }),
    })
  }

  tick() {
    const { bot, course } = this
    this.ticks++
    while (this.clicks[0]?.at <= this.ticks) course.toggle(this.clicks.shift().location)
    bot.physics.simulatePlayer(new PlayerState(bot, this.controls)).apply(bot)
    const { position, onGround, isInWater } = bot.entity
    const terrain = this.session.chunks.terrain()
    const isUnderWater = terrain.around([position.x, position.y + 1.62, position.z]).water
    this.air = isUnderWater ? this.air - 1 : Math.min(AIR.full, this.air + 4)
    this.session.vitals.oxygen = Math.round(this.air / 15)
    const isHeld = isInWater || terrain.around(position.toArray()).climbable
    if (onGround && !isHeld) {
      this.longestFall = Math.max(this.longestFall, this.#fallingFrom - position.y)
    }
    this.#fallingFrom = onGround || isHeld ? position.y : Math.max(this.#fallingFrom, position.y)
  }

  /** Every node that the search can reach from here. */
  reachable() {
    const moves = new Moves(this.session.chunks.terrain(), {})
    const start = { ...startOf(this.bot, moves), air: AIR.full }
    const found = new Map([[start.hash, start]])
    for (const node of found.values()) {
      for (const next of moves.getNeighbors(node)) {
        if (!found.has(next.hash)) found.set(next.hash, next)
      }
    }
    return [...found.values()]
  }

  /** Walks the route that leads to a node, with no second try. */
  walk(node, watch = () => {}) {
    const cells = []
    for (let at = node; at.parent; at = at.parent) cells.unshift([at.x, at.y, at.z])
    const walk = new Walk(this.session, { cells })
    for (;;) {
      const outcome = walk.tick()
      if (outcome) return { outcome, cells, reached: walk.reached }
      this.tick()
      watch(walk)
    }
  }
}

module.exports = { Block, Course, Walker, registry, stateOf }
