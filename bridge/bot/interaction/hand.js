// Looking at things, and using them.
const { Vec3 } = require('vec3')
const { FACES } = require('../sensing/sight')
const { until, watch } = require('../waiting')

const EATEN = 9
const EATING_MS = 5000

/**
 * @param {Bot} bot
 * @param {Triple} point
 */
function lookAt(bot, point) {
  bot.lookAt(new Vec3(...point), true)
}

/**
 * Looks at a point, and waits until the server has been told.
 * @type {AsyncHandler<'look'>}
 */
async function turnTo({ bot }, { point }, signal) {
  lookAt(bot, point)
  // The packet leaves right after the tick's event, before this promise is seen to be settled.
  await watch(bot, 'physicsTick', { ms: 500, signal })
}

/**
 * Right-clicks a block.
 * @param {Bot} bot
 * @param {Triple} cell
 * @param {import('../sensing/sight').Aim} aim
 */
function useBlock(bot, cell, { face, point }) {
  const location = new Vec3(...cell)
  const scale = bot.supportFeature('blockPlaceHasHandAndIntCursor') ? 16 : 1
  const [cursorX, cursorY, cursorZ] = point.map(
    (part, axis) => scale * Math.min(1, Math.max(0, part - cell[axis])),
  )
  lookAt(bot, point)
  // Each version's serialiser takes the fields that it knows.
  bot._client.write('block_place', {
    ...{ location, direction: face, hand: 0, cursorX, cursorY, cursorZ },
    ...{ insideBlock: false, worldBorderHit: false, sequence: 0 },
  })
  bot.swingArm()
}

/**
 * @param {Triple} cell
 * @param {number} face
 * @returns {Triple}
 */
function neighbourOf([x, y, z], face) {
  return [x + FACES[face][0], y + FACES[face][1], z + FACES[face][2]]
}

/**
 * Waits until the bot stands or swims, since it digs five times slower in the air.
 * @param {Bot} bot
 * @param {AbortSignal} signal
 */
function waitForLanding(bot, signal) {
  const rests = () => {
    const { onGround, isInWater, isInLava, position } = bot.entity
    return onGround || isInWater || isInLava || /ladder|vine/.test(bot.blockAt(position)?.name)
  }
  return until(rests, 4000, signal)
}

/**
 * Eats what is held. Resolves with whether the server says that it was eaten.
 * @type {AsyncHandler<'eat'>}
 */
async function eat({ bot }, _, signal) {
  bot.activateItem()
  try {
    const eaten = await watch(bot._client, 'entity_status', { ms: EATING_MS, signal }, (packet) =>
      packet.entityId === bot.entity.id && packet.entityStatus === EATEN ? true : undefined,
    )
    return eaten ?? false
  } finally {
    bot.deactivateItem()
  }
}

module.exports = { eat, waitForLanding, lookAt, neighbourOf, turnTo, useBlock }
