// Under doMobSpawning, packs of monsters appear in the dark, and now and then animals on lit grass.
const { Vec3 } = require('vec3')
const { blockOf, fluidIn, perState } = require('../data/blocks')
const { between, pickWeighted } = require('../data/chance')
const { MAX_LIGHT, opacityOf } = require('../data/light')
const { ANIMALS, FLEECES, MONSTERS } = require('../data/mobs')
const { data } = require('../data/registry')
const { animalsOf, biomeNamed, monstersOf } = require('../data/spawns')
const { Mob } = require('../entities/mob')
const { obstaclesIn } = require('../entities/physics')
const { MIN_Y, chunkKeyAt, chunkOfKey, shifted } = require('../geometry')
const { isLitForPlants, lightsAt, seesSky, skyDarkening } = require('./light')
const { isSturdy } = require('./support')

/** The game's limits are for this many chunks, and shrink in step with those that are simulated. */
const CHUNKS_PER_LIMIT = 289
const [NEAREST, FURTHEST] = [24, 128]
const [GROUPS, PACK_SIZE] = [3, 4]
const BRIGHTEST_DARK = 7

const isFloor = perState(
  (block) =>
    isSturdy(block, 'up') &&
    !/glass$|^(bedrock|barrier|magma_block|ice)$|trapdoor$/.test(block.name),
)
const isRoom = perState(
  (block) =>
    !block.isCube &&
    !fluidIn(block) &&
    !/rail$|_(button|pressure_plate)$|fire$|^(sweet_berry_bush|powder_snow)$/.test(block.name),
)

/** @param {Game} game @param {Vec3} point */
function isDark(game, point) {
  const [skyLimit, limit] = [between(0, 31), between(0, BRIGHTEST_DARK)]
  const passes = (/** @type {number} */ sky) => sky <= skyLimit && sky - skyDarkening(game) <= limit
  // This spares the search for most places on the surface.
  if (seesSky(game, point) && !passes(MAX_LIGHT)) return false
  const { sky, block } = lightsAt(game, point)
  return block === 0 && passes(sky)
}

/** @param {Game} game @param {Vec3} point */
const isPasture = (game, point) =>
  game.block(point.offset(0, -1, 0)).name === 'grass_block' && isLitForPlants(game, point)

const MONSTER = { types: MONSTERS, limit: 70, everyTicks: 1, weights: monstersOf, suits: isDark }
const ANIMAL = { types: ANIMALS, limit: 10, everyTicks: 400, weights: animalsOf, suits: isPasture }

/** @param {Game} game @param {Vec3} point */
function isWellPlaced(game, point) {
  const players = [...game.players].filter(({ gameMode }) => gameMode !== 'spectator')
  const distance = Math.min(...players.map(({ position }) => position.distanceTo(point)))
  return distance > NEAREST && distance <= FURTHEST && game.spawn.distanceTo(point) > NEAREST
}

/** @param {Game} game @param {string} type @param {Vec3} point */
function fits(game, type, point) {
  const { width, height } = data.entitiesByName[type]
  const half = (width ?? 0) / 2
  return obstaclesIn(game, shifted([-half, 0, -half, half, height ?? 0, half], point)).length === 0
}

/** @param {Game} game @param {typeof MONSTER} category @param {number} chunk @returns {number} how many came */
function spawnPack(game, { weights, suits, types }, chunk) {
  const { terrain } = game
  const { chunkX, chunkZ } = chunkOfKey(chunk)
  const [startX, startZ] = [chunkX * 16 + between(0, 15), chunkZ * 16 + between(0, 15)]
  const y = between(MIN_Y, terrain.roofAt(startX, startZ) + 1)
  const start = terrain.get(startX, y, startZ)
  if (opacityOf(start) === MAX_LIGHT && blockOf(start).isCube) return 0
  let spawned = 0
  for (let group = 0; group < GROUPS; group++) {
    let [x, z, type] = [startX, startZ, '']
    for (let tries = 0; tries < PACK_SIZE && spawned < PACK_SIZE; tries++) {
      x += between(0, 5) - between(0, 5)
      z += between(0, 5) - between(0, 5)
      if (!game.simulatedChunks.has(chunkKeyAt({ x, z }))) continue
      if (!isFloor(terrain.get(x, y - 1, z)) || !isRoom(terrain.get(x, y, z))) continue
      const point = new Vec3(x + 0.5, y, z + 0.5)
      if (!isRoom(terrain.get(x, y + 1, z)) || !isWellPlaced(game, point)) continue
      type ||= pickWeighted(weights(biomeNamed(terrain.biomeAt(x, y, z))))
      if (!type || !fits(game, type, point) || !suits(game, point)) continue
      const mob = game.add(new Mob(game, type, point))
      mob.yaw = between(0, 359)
      if (types === MONSTERS) mob.traits.natural = true
      if (type === 'sheep') mob.traits.colour = pickWeighted(FLEECES)
      mob.showState()
      spawned++
    }
  }
  return spawned
}

/** @param {Game} game @param {typeof MONSTER} category */
function fillUp(game, category) {
  const { simulatedChunks } = game
  if (game.gameTime % category.everyTicks > 0) return
  let room = Math.floor((category.limit * simulatedChunks.size) / CHUNKS_PER_LIMIT)
  for (const { type, position } of game.entities.values()) {
    if (category.types.includes(type) && simulatedChunks.has(chunkKeyAt(position))) room--
  }
  if (room <= 0) return
  // From a random chunk on, or the first ones would get all the room.
  const chunks = [...simulatedChunks]
  const first = between(0, chunks.length - 1)
  for (let i = 0; i < chunks.length && room > 0; i++) {
    room -= spawnPack(game, category, chunks[(first + i) % chunks.length])
  }
}

/** @param {Game} game */
function install(game) {
  game.everyWorldTick(() => {
    if (!game.gamerules.doMobSpawning) return
    if (game.difficulty !== 'peaceful') fillUp(game, MONSTER)
    fillUp(game, ANIMAL)
  })
}

module.exports = { install }
