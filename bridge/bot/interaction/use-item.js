// Uses the held item on a mob, or as a bucket. The worker reads the effect from the server's answer.
const { aimAtMob } = require('./attack')
const { neighbourOf, turnTo, waitForLanding } = require('./hand')
const { FACES, REACH, centreOf, clearLine, distance, eyeOf } = require('../sensing/sight')
const { TICK_MS, eachTick, pause } = require('../waiting')

const INTERACT = 0
/** Within a face, from its middle. */
const SPOTS = [0, 0.35, -0.35].flatMap((a) => [0, 0.35, -0.35].map((b) => [a, b]))

/** Changes to blocks and mobs are told at the end of the server's tick. @param {Session} session @param {AbortSignal} signal */
async function awaitEffect({ windows }, signal) {
  await windows.synchronise(signal)
  await pause(2 * TICK_MS, signal)
}

/** @type {AsyncHandler<'useOnMob'>} */
async function useOnMob(session, { id }, signal) {
  const { bot, drops } = session
  const isUsed = await eachTick(bot, signal, () => {
    const mob = bot.entities[id]
    if (!mob || drops.hasDied(id) || aimAtMob(session, mob) === Infinity) return false
    // Each version's serialiser takes the fields that it knows. From 26.1 the hand has a name.
    const hand = bot.supportFeature('attackUsesOwnPacket') ? 'main_hand' : 0
    const location = { x: 0, y: mob.height / 2, z: 0 }
    bot._client.write('use_entity', {
      target: id,
      mouse: INTERACT,
      hand,
      location,
      sneaking: false,
    })
    return true
  })
  if (isUsed) await awaitEffect(session, signal)
  return Boolean(isUsed)
}

/** Points just inside a cell, at one of its faces. @param {Triple} cell @param {number} face */
function spotsAt(cell, face) {
  const axis = FACES[face].findIndex(Boolean)
  return SPOTS.map(([along, across]) => {
    const point = centreOf(cell)
    // A source's surface lies a ninth below the top of its cell.
    point[axis] += FACES[face][axis] * (face === 1 ? 0.35 : 0.49)
    point[(axis + 1) % 3] += along
    point[(axis + 2) % 3] += across
    return point
  })
}

/**
 * A bucket acts where the look first meets something. An empty one meets sources too, and a full
 * one pours in front of the face that it meets.
 * @param {Terrain} terrain @param {Triple} eye @param {Wire.UseBucketRequest} request
 */
function aimOfBucket(terrain, eye, { cell, pours }) {
  /** @type {View} */
  const view = {
    at(...at) {
      const kind = terrain.at(...at)
      const isSource = (kind.water || kind.lava) && Number(kind.properties.level ?? 0) === 0
      const stops = !pours && isSource && String(at) !== String(cell)
      return { ...kind, lava: false, full: kind.full || stops }
    },
  }
  const faces = [...FACES.keys()].filter((face) => {
    const isAhead = FACES[face].some(
      (sign, axis) => sign * (cell[axis] + 0.5 - eye[axis]) > -0.4 && sign,
    )
    const { full, name } = terrain.at(...neighbourOf(cell, face))
    // Leaves would take the water in.
    return !pours || (isAhead && full && !name.endsWith('leaves'))
  })
  return faces
    .flatMap((face) => spotsAt(cell, face))
    .find((point) => distance(eye, point) < REACH - 0.2 && clearLine(view, eye, point))
}

/** @type {AsyncHandler<'useBucket'>} */
async function useBucket(session, request, signal) {
  const { bot, chunks } = session
  await waitForLanding(bot, signal)
  // A body that slides on would aim from another place.
  await pause(3 * TICK_MS, signal)
  const point = aimOfBucket(chunks.terrain(), eyeOf(bot), request)
  if (!point) return false
  await turnTo(session, { point }, signal)
  await useInAir(session, {}, signal)
  return true
}

/** @type {AsyncHandler<'useInAir'>} */
async function useInAir(session, _, signal) {
  session.bot.activateItem()
  session.bot.usingHeldItem = false
  await awaitEffect(session, signal)
}

/** @type {AsyncHandler<'signBook'>} */
async function signBook(session, _, signal) {
  const { bot } = session
  const title = 'Notes'
  // mineflayer's `signBook` writes into the inventory before the server has answered.
  if (bot.supportFeature('editBookPacketUsesNbt')) {
    const nbt = require('prismarine-nbt')
    const tag = nbt.comp({ title: nbt.string(title), pages: nbt.list(nbt.string([''])) }, '')
    const book = { present: true, itemId: bot.heldItem?.type, itemCount: 1, nbtData: tag }
    bot._client.write('edit_book', { new_book: book, signing: true, hand: bot.quickBarSlot })
  } else bot._client.write('edit_book', { hand: bot.quickBarSlot, pages: [''], title })
  await awaitEffect(session, signal)
}

module.exports = { signBook, useBucket, useInAir, useOnMob }
