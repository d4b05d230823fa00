// Terrain from a Java Edition save, in the Anvil format of 1.18 and later. The save is only read.

const { createHash } = require('node:crypto')
const { Vec3 } = require('vec3')
const { ChunkSource } = require('./chunk-source')
const { readContents } = require('./containers')
const { SaveError, tooOld } = require('./errors')
const { findLayout } = require('./layout')
const { readSpawn } = require('./level')
const { chunkAt, square } = require('./middle')
const { regionOf } = require('./region')
const { findSpawn } = require('./spawn')

/** @param {string} save @param {ChunkSource} source */
function noLand(save, { damage, hasOldChunks }) {
  if (hasOldChunks) return tooOld(save)
  return damage ?? `${save} has no fully generated chunk, so it has no land. Play in it once first.`
}

/** Tells saves apart by the blocks of one chunk. @param {ChunkSource} source @param {Vec3} spawn */
function fingerprintOf(source, spawn) {
  const hash = createHash('sha256')
  for (const section of source.chunk(chunkAt(spawn)).sections) hash.update(section)
  return hash.digest('hex').slice(0, 16)
}

/**
 * Throws a SaveError if it cannot be played.
 * @param {string} save its folder @param {SaveOrigin} [earlier] from the last time it was opened
 * @returns {TerrainGenerator & {origin: SaveOrigin}}
 */
function openSave(save, earlier) {
  const { regions, root, isOverworld } = findLayout(save)
  const named = readSpawn(root)
  const source = new ChunkSource(regions)
  const spawn = earlier ? new Vec3(...earlier.spawn) : findSpawn(source, isOverworld ? named : null)
  if (!spawn) throw new SaveError(noLand(save, source))
  if (!source.hasLand(chunkAt(spawn))) {
    // Going on would put the saved players inside a wall.
    throw new SaveError(
      source.damage ??
        `${save} has no land at ${spawn}, where this world began, so it is another save. Name the right one, or start in another folder (or MINEFLEET_HOME).`,
    )
  }
  // Damage near the spawn is better heard of now than when a bot meets it.
  for (const region of square(regionOf(chunkAt(spawn)), 1)) source.listedIn(region)
  return {
    spawn,
    origin: { spawn: spawn.toArray(), fingerprint: fingerprintOf(source, spawn) },
    column: (x, z) => source.chunk({ x, z }).sections,
    biomes: (x, z) => source.chunk({ x, z }).biomes,
    contents(position) {
      // Tools that move chunks can leave the old x and z in their block entities.
      const { blockEntities } = source.chunk(chunkAt(position))
      const entity = blockEntities.find(
        ({ x, y, z }) => y === position.y && !((x ^ position.x) & 15) && !((z ^ position.z) & 15),
      )
      return entity && readContents(entity)
    },
  }
}

module.exports = { openSave }
