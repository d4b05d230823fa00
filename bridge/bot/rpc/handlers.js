// All that the worker can ask of a bot that is in the game.
const { attack, shield } = require('../interaction/attack')
const { getUp, lieDown, stayInBed } = require('../interaction/bed')
const { signBook, useBucket, useInAir, useOnMob } = require('../interaction/use-item')
const { penned } = require('../sensing/mobs')
const { abandonDig, startedDig, dig } = require('../interaction/dig')
const { follow, walkStraight } = require('../navigation/follow-route')
const { Ground } = require('../navigation/ground-height')
const { eat, waitForLanding, turnTo } = require('../interaction/hand')
const { watchBlocks, stopWatching } = require('../sensing/block-watcher')
const { canBeAt } = require('../navigation/clearance')
const { adjust, place, placeable } = require('../interaction/place')
const { wantedSupports } = require('../interaction/placement-clicks')
const { describeRegistry } = require('../registry')
const { route, visible } = require('../navigation/plan-route')
const { afloat, placeOverEdge, pillar } = require('../interaction/scaffold')
const { search } = require('../sensing/block-search')
const { survey } = require('../sensing/survey')
const { entitiesOf, stateOf } = require('../sensing/state')
const { pause, until } = require('../waiting')

/** @type {{[Name in Exclude<CallName, 'abort' | 'events' | 'join' | 'pace'>]: Handler<Name>}} */
const handlers = {
  registry: ({ bot }) => describeRegistry(bot.registry),

  configure(session, { hostile, living, foods, reflexes, upkeep }) {
    session.knownNames = {
      hostile: new Set(hostile),
      living: new Set(living),
      foods: new Set(foods),
    }
    session.danger.enabled = reflexes
    session.needs.rules = upkeep
  },

  /** Waits until the bot's picture of the world is the server's, as after a teleport. */
  async settle(session, { queued }, signal) {
    const { bot, chunks, windows } = session
    await until(() => bot.isAlive, 10_000, signal)
    await windows.catchUp(queued * 1000, signal)
    await chunks.waitUntilLoaded(16, signal)
    await waitForLanding(bot, signal)
    return stateOf(session)
  },

  /** Leaves the bot ready for the next job, however this one ended. */
  async release(session, _, signal) {
    stopWatching(session)
    session.bot.clearControlStates()
    abandonDig(session)
    session.needs.expect({ reserved: [], night: false })
    await getUp(session, {}, signal)
    await session.windows.close()
    await until(() => session.bot.isAlive, 3000, signal)
    await session.windows.confirm(signal)
    return stateOf(session)
  },

  async state(session, { confirmed, moves, afresh }, signal) {
    if (afresh) await session.windows.synchronise(signal)
    else if (confirmed) await session.windows.confirm(signal, { moves })
    return stateOf(session)
  },

  blocks({ chunks }, { cells }) {
    const terrain = chunks.terrain()
    return cells.map((cell) => {
      const { name, loaded, shapes, full, water, properties } = terrain.at(...cell)
      const [solid, standable] = [shapes.length > 0, canBeAt(terrain, cell)]
      return { name, loaded, solid, full, standable, water, properties }
    })
  },

  async search({ bot, chunks }, query, signal) {
    await chunks.waitUntilLoaded(query.radius, signal)
    return search(chunks.terrain(), bot.registry, query)
  },

  async route(session, request, signal) {
    await session.chunks.waitUntilLoaded(32, signal)
    await waitForLanding(session.bot, signal)
    return route(session, request, signal)
  },

  ground: ({ chunks }, { x, z }) => new Ground(chunks.terrain()).heightAt(x, z),
  supports: wantedSupports,
  entities: entitiesOf,
  drops: ({ drops }, query) => drops.from(query),
  threat: ({ danger }) => danger.present() ?? null,
  ignore: ({ danger }, { what, seconds, unless_closing }) =>
    danger.ignore(what, seconds * 1000, unless_closing),
  expect: ({ needs }, request) => needs.expect(request),
  hasMonsters: ({ needs }) => needs.hasMonsters(),
  mobs: ({ mobs }, request) => mobs.describe(request),
  pause: (_, { seconds }, signal) => pause(seconds * 1000, signal),
  look: turnTo,
  select: ({ bot }, { slot }) => bot.setQuickBarSlot(slot),
  open: ({ windows }, { cell }, signal) => windows.open(cell, signal),
  close: ({ windows }) => windows.close(),
  click: ({ windows }, { id, clicks, opens }) => windows.click(id, clicks, opens),
  predictWindow: ({ windows }, { cell }) => windows.predict(cell),
  confirmSoon: ({ windows }) => windows.confirmSoon(),
  roundTrip: ({ windows }) => windows.roundTripMs / 1000,
  window: ({ windows }) => windows.view(),
  awaitSlots: ({ windows }, { seconds }, signal) => windows.awaitSlots(seconds * 1000, signal),
  say: ({ chat }, { line }, signal) => chat.say(line, signal),
  /** For the fleet file's join commands alone. No action reaches it. */
  joinCommand: ({ chat }, { line }, signal) => chat.send(line, signal),
  // These four serve the environment alone, so an ordinary bridge never loads them.
  runCode: (...call) => require('../code/step').runCode(...call),
  runCommand: (...call) => require('../connection/commands').runCommand(...call),
  scene: (session, { afresh }) => require('../sensing/scene').sceneOf(session, afresh).describe(),
  freeze: (...call) => require('../navigation/freeze').freezePhysics(...call),
  /** Loaded on demand, since only a fleet with a dashboard has a map. */
  reportMap: (...call) => require('../sensing/map-tiles').reportMap(...call),
  adjust,
  attack,
  shield,
  getUp,
  lieDown,
  penned,
  stayInBed,
  signBook,
  useBucket,
  useInAir,
  useOnMob,
  startedDig,
  placeOverEdge,
  dig: afloat(dig),
  eat,
  follow,
  watchBlocks,
  pillar,
  place,
  placeable,
  survey,
  glance: survey,
  walkStraight,
  visible,
}

module.exports = { handlers }
