// The `bot` of a step: mineflayer's, with Voyager's additions, and useless once the step is over.
const { Vec3 } = require('vec3')
const { search } = require('../sensing/block-search')
const { collectorFor } = require('./collecting')
const { fighterFor } = require('./fighting')
const { equipForBlock } = require('./tools')

const MOST_WAITING_LINES = 10
const NEVER_ABORTED = new AbortController().signal
const LISTENING = ['on', 'once', 'addListener', 'prependListener', 'prependOnceListener']

let spoken = Promise.resolve()
let waitingLines = 0

/** @param {CodeStep} step */
function botFor(step) {
  const { bot } = step.session
  /** @type {Record<string | symbol, any>} */
  const own = {
    chat: (/** @type {unknown} */ message) => chat(step, String(message)),
    save: (/** @type {unknown} */ name) => step.record('onSave', name),
    inventoryUsed: () => bot.inventory.items().length,
    findBlocks: (/** @type {any} */ query) => findBlocks(step, query),
    findBlock(/** @type {any} */ query) {
      const [nearest] = findBlocks(step, { ...query, count: 1 })
      return nearest ? bot.blockAt(nearest) : null
    },
    placeBlock(/** @type {any} */ against, /** @type {Vec3} */ face) {
      const isStation = /^(crafting_table|furnace)$/.test(bot.heldItem?.name)
      const there = bot.blockAt(against.position.plus(face))
      if (isStation && there && there.name !== bot.heldItem.name) step.stations.push(there.position)
      return bot.placeBlock(against, face)
    },
    tool: { equipForBlock: equipForBlock.bind(null, bot) },
    collectBlock: collectorFor(step, (text) => chat(step, text)),
    pvp: fighterFor(step),
    get hawkEye() {
      throw new Error('There is no bot.hawkEye here. Fight with bot.pvp and a sword.')
    },
  }
  const proxy = new Proxy(bot, {
    get(_, name) {
      step.signal.throwIfAborted()
      return Object.hasOwn(own, name) ? own[name] : bot[name]
    },
    set: (_, name, value) => Reflect.set(Object.hasOwn(own, name) ? own : bot, name, value),
  })
  for (const name of ['openContainer', 'openChest']) own[name] = openChest.bind(null, step)
  // mineflayer writes what it expects of these into the inventory, whatever the server did.
  for (const name of ['craft', 'consume', 'useOn']) {
    own[name] = async (/** @type {unknown[]} */ ...values) => {
      await bot[name](...values)
      await step.session.windows.synchronise(step.signal)
    }
  }
  for (const name of LISTENING) {
    own[name] = (/** @type {string} */ event, /** @type {Function} */ listener) => {
      // A throw would otherwise pass through the code that reads the server's packets.
      const shielded = (/** @type {unknown[]} */ ...values) => {
        if (/once/i.test(name)) bot.off(event, shielded)
        try {
          listener.apply(proxy, values)
        } catch (error) {
          step.fail(error)
        }
      }
      // `removeListener` knows a wrapper by this property.
      shielded.listener = listener
      bot[name.startsWith('prepend') ? 'prependListener' : 'on'](event, shielded)
      step.atEnd(() => bot.off(event, shielded))
      return proxy
    }
  }
  own.on('closeChest', (/** @type {any} */ items, /** @type {Vec3} */ place) =>
    step.scene.chests.set(String(place), items),
  )
  own.on('removeChest', (/** @type {Vec3} */ place) =>
    step.scene.chests.set(String(place), 'Invalid'),
  )
  // A rider gets no physics ticks, so whatever waits for one would hang.
  own.on('mount', () => bot.dismount())
  return proxy
}

/**
 * Commands go at once. Chat goes at a pace that gets nobody kicked, and what would lag far behind
 * is only recorded.
 * @param {CodeStep} step
 * @param {string} message
 */
function chat(step, message) {
  const { session } = step
  if (message.startsWith('/')) {
    step.hasSentCommands = true
    session.bot.chat(message)
    return
  }
  step.record('onChat', message)
  for (const line of message.match(/[^\p{Cc}§]{1,128}/gu) ?? []) {
    if (waitingLines >= MOST_WAITING_LINES) return
    waitingLines++
    spoken = spoken
      .then(() => session.chat.send(line.replace(/^\s*\//, '∕'), NEVER_ABORTED))
      .catch(() => {})
      .then(() => void waitingLines--)
  }
}

/**
 * mineflayer's own search is a hundred times slower, and misses blocks on diagonals.
 * @param {CodeStep} step
 * @param {any} query
 */
function findBlocks({ session: { bot, chunks } }, query) {
  if (typeof query.matching === 'function' || query.useExtraInfo) return bot.findBlocks(query)
  const centre = (query.point ?? bot.entity.position).floored().toArray()
  const names = [query.matching].flat().map((id) => bot.registry.blocks[id]?.name)
  const [radius, limit] = [Math.min(query.maxDistance || 16, 512), query.count || 1]
  const request = { names, centre, nearest_to: centre, radius, limit }
  return search(chunks.terrain(), bot.registry, request).map(([, x, y, z]) => new Vec3(x, y, z))
}

/**
 * Tells the fleet what the chest held when it was closed.
 * @param {CodeStep} step
 * @param {any} block
 * @param {unknown[]} rest
 */
async function openChest(step, block, ...rest) {
  const window = await step.session.bot.openContainer(block, ...rest)
  if (block.stateId === undefined) return window
  /** @type {Wire.OpenedChest} */
  const seen = { block: block.name, position: block.position, contents: {} }
  const count = () => {
    seen.contents = {}
    for (const { name, count } of window.containerItems()) {
      seen.contents[name] = (seen.contents[name] ?? 0) + count
    }
    if (block.name === 'chest') step.scene.chests.set(String(block.position), seen.contents)
  }
  count()
  window.on('updateSlot', count)
  step.chests.push(seen)
  return window
}

module.exports = { botFor }
