// `bot.collectBlock`: mines blocks and picks up what they drop. Only a block that the server has
// broken counts.
const { goals } = require('mineflayer-pathfinder')
const { dig } = require('../interaction/dig')
const { REACH, aimAt, eyeOf } = require('../sensing/sight')
const { until } = require('../waiting')
const { equipForBlock } = require('./tools')
const { clock } = require('../time/clock')

const WALKING_SECONDS = 60
const FETCHING_SECONDS = 10
const FETCHING_TRIES = 3
const DROP_MS = 250
const PICKUP_MS = 800
const MOST_MISSES = 8
const NEAR = REACH - 0.5

/**
 * @param {CodeStep} step
 * @param {(text: string) => void} say
 */
function collectorFor(step, say) {
  const { bot } = step.session
  /** @type {any[]} */
  let targets = []
  return {
    /**
     * @param {any} wanted a block or a dropped item, or a list of them
     * @param {{count?: number, ignoreNoPath?: boolean}} [options]
     *   `count` is the most blocks to mine; `ignoreNoPath` passes over what cannot be had
     */
    async collect(wanted, { count = Infinity, ignoreNoPath = false } = {}) {
      targets = [wanted].flat().filter(Boolean)
      let [mined, misses] = [0, 0]
      while (targets.length && mined < count) {
        const away = (/** @type {any} */ one) => one.position.distanceTo(bot.entity.position)
        const target = targets.sort((a, b) => away(b) - away(a)).pop()
        try {
          if (target.stateId === undefined) await fetch(step, target)
          else if (await mine(step, target)) [mined, misses] = [mined + 1, 0]
        } catch (error) {
          if (!ignoreNoPath || step.signal.aborted) throw error
          const { name, message } = /** @type {Error} */ (error)
          if (name === 'NoItem') return say(message)
          if (++misses >= MOST_MISSES) return say(`I cannot get at any ${target.name}: ${message}`)
        }
      }
    },
    async cancelTask() {
      targets = []
      bot.pathfinder.setGoal(null)
    },
  }
}

/**
 * @param {CodeStep} step
 * @param {any} block
 * @returns {Promise<boolean>} false when the block was gone already
 */
async function mine(step, { name, position }) {
  const { session, signal } = step
  const { bot, drops, chunks } = session
  const block = bot.blockAt(position)
  if (block?.name !== name) return false
  await equipForBlock(bot, block, { requireHarvest: true })
  if (!bot.pathfinder.movements.safeToBreak(block)) {
    throw new Error(`The ${name} at ${position} is not safe to break.`)
  }
  const cell = position.toArray()
  const since = clock.now()
  const approaches = [
    new goals.GoalLookAtBlock(position, bot.world, { reach: NEAR }),
    new goals.GoalGetToBlock(position.x, position.y, position.z),
  ]
  for (const goal of approaches) {
    if (bot.blockAt(position)?.name !== name) break
    if (aimAt(chunks.terrain(), eyeOf(bot), cell, NEAR)) break
    await walk(step, goal, WALKING_SECONDS)
  }
  // The way there may have led through it.
  if (bot.blockAt(position)?.name === name) {
    await equipForBlock(bot, block, { requireHarvest: true })
    const outcome = await dig(session, { cell, name }, signal)
    if (outcome === 'changed') return false
    if (outcome !== 'broken') throw new Error(`The ${name} at ${position} was ${outcome}.`)
  }
  const middle = position.offset(0.5, 0.5, 0.5).toArray()
  const dropped = () => drops.from({ since, points: [middle], within: 1 })
  await until(() => Object.values(dropped()).flat().length > 0, DROP_MS, signal)
  for (const { id } of dropped().lying) await fetch(step, bot.entities[id]).catch(() => {})
  return true
}

/**
 * @param {CodeStep} step
 * @param {any} item
 */
async function fetch(step, item) {
  const { bot } = step.session
  const isGone = () => !item || bot.entities[item.id] !== item
  for (let tries = 0; tries < FETCHING_TRIES && !isGone(); tries++) {
    const { x, y, z } = item.position
    // Beside it will often do, and digs less.
    await walk(step, new goals.GoalNear(x, y, z, tries ? 0 : 1), FETCHING_SECONDS).catch(() => {})
    await until(isGone, PICKUP_MS, step.signal)
  }
  if (!isGone()) throw new Error(`The item at ${item.position.floored()} cannot be picked up.`)
}

/**
 * pathfinder's `goto`, with an end: it plans again for ever when a step of its path stalls.
 * @param {CodeStep} step
 * @param {object} goal
 * @param {number} seconds
 */
async function walk({ session: { bot }, signal }, goal, seconds) {
  signal.throwIfAborted()
  const timer = clock.after(seconds * 1000, () => bot.pathfinder.setGoal(null))
  try {
    await bot.pathfinder.goto(goal)
  } finally {
    timer.clear()
    if (!signal.aborted) bot.pathfinder.setGoal(null)
  }
  signal.throwIfAborted()
}

module.exports = { collectorFor }
