// Digs one block. mineflayer's `dig` turns it to air on a timer, whatever the server did; here
// only the server's block update counts.
const { Vec3 } = require('vec3')
const { walkUpTo } = require('./closing')
const { landing, lookAt } = require('./hand')
const { REACH, aimAt, eyeOf } = require('./sight')
const { usesLeft } = require('./state')
const { watch, withGrace } = require('./waiting')

/** @typedef {import('./session').Bot} Bot */

const [START, ABORT, FINISH] = [0, 1, 2]
const SWING_MS = 300
const ANSWER_MS = 5000
/** A refusal is the block's old state sent back, but a neighbour's change can send that too. */
const DOUBT_MS = 750
const FALLEN = /sand$|gravel|concrete_powder|anvil/
const NEARLY_WORN_OUT = 3

/**
 * @param {import('./session').Session} session
 * @param {{cell: import('./session').Triple, name: string, closeIn?: boolean}} request
 *   the block that was judged; `closeIn` walks up to it meanwhile, where its drop will be
 * @param {AbortSignal} signal
 * @returns {Promise<'broken' | 'refused' | 'changed' | 'out_of_reach'>}
 */
async function dig({ bot, land, windows }, { cell, name, closeIn }, signal) {
  await landing(bot, signal)
  const location = new Vec3(...cell)
  const block = bot.blockAt(location, false)
  if (block?.name !== name) return 'changed'
  const aim = aimAt(land.terrain(), eyeOf(bot), cell, REACH)
  if (!aim) return 'out_of_reach'
  const send = (/** @type {number} */ status) =>
    bot._client.write('block_dig', { status, location, face: aim.face, sequence: 0 })
  let sentBack = false
  let isChanged = false
  /** @type {(now: any) => boolean} */
  const isGone = (now) => {
    const isOther = Boolean(now) && now.name !== name
    // Dirt that turns to grass meanwhile has not been broken.
    const isCleared = isOther && (now.boundingBox === 'empty' || FALLEN.test(now.name))
    isChanged ||= isOther && !isCleared
    return isCleared
  }
  const graced = withGrace(signal)
  /** @type {(ms: number, signal: AbortSignal, endsAtRefusal?: boolean) => Promise<unknown>} */
  const breaking = (ms, signal, endsAtRefusal) =>
    watch(bot, `blockUpdate:${location}`, { ms, signal }, (_, now) => {
      if (isGone(now)) return true
      sentBack = true
      return endsAtRefusal || isChanged ? false : undefined
    })

  const ms = digTime(bot, block)
  const isWornOut = (usesLeft(bot.heldItem) ?? Infinity) <= NEARLY_WORN_OUT
  lookAt(bot, aim.point)
  send(START)
  bot.swingArm()
  const swinging = setInterval(() => bot.swingArm(), SWING_MS)
  const stopWalking = closeIn ? walkUpTo(bot, land, cell, aim.point) : () => {}
  let broken = false
  try {
    if (ms > 0) {
      const startedAt = performance.now()
      // Gone in under half the time, it was someone else who broke it.
      const isTaken = await breaking(ms, signal)
      if (isTaken && performance.now() - startedAt >= ms / 2) return 'broken'
      if (isTaken || isChanged) return 'changed'
      send(FINISH)
    }
    // A server that counted the dig as slower than we did breaks the block when its own time is up.
    broken =
      !sentBack && Boolean(await breaking(ANSWER_MS + Math.min(4 * ms, 20_000), graced, true))
    if (!broken && sentBack) broken = Boolean(await breaking(DOUBT_MS, graced))
    // A server that lags has not refused, and the next dig must know if the tool is still there.
    if (!broken || isWornOut) await windows.synchronise(graced)
    broken ||= isGone(bot.blockAt(location, false))
    return broken ? 'broken' : isChanged ? 'changed' : 'refused'
  } finally {
    clearInterval(swinging)
    stopWalking()
    if (!broken) send(ABORT)
  }
}

/**
 * @param {Bot} bot
 * @param {any} block
 * @returns {number} milliseconds, with what is held now
 */
function digTime(bot, block) {
  const helmet = bot.inventory.slots[5]
  return block.digTime(
    bot.heldItem?.type ?? null,
    bot.game.gameMode === 'creative',
    /water/.test(bot.blockAt(new Vec3(...eyeOf(bot)), false)?.name),
    !bot.entity.onGround,
    [bot.heldItem, helmet].flatMap((item) => enchantmentsOf(bot, item)),
    bot.entity.effects,
  )
}

/**
 * From 1.20.5 the library hands over the raw component, where `digTime` wants names and levels.
 * @param {Bot} bot
 * @param {any} item
 * @returns {{name: string, lvl: number}[]}
 */
function enchantmentsOf(bot, item) {
  const found = item?.enchants ?? []
  return (found.enchantments ?? found).map((/** @type {any} */ one) => ({
    name: one.name ?? bot.registry.enchantments[one.id]?.name ?? '',
    lvl: one.lvl ?? one.level,
  }))
}

module.exports = { dig }
