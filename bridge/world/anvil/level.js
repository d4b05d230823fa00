// level.dat, of which the version and the spawn are used.
const fs = require('node:fs')
const path = require('node:path')
const zlib = require('node:zlib')
const nbt = require('prismarine-nbt')
const { Vec3 } = require('vec3')
const { warn } = require('../notices')
const { SaveError, tooOld } = require('./errors')

/** The snapshot of 1.18 that gave chunks their present form. */
const FIRST_DATA_VERSION = 2844
const MAX_BYTES = 64 * 2 ** 20

/** @param {string} file @returns {any} null if it is missing or damaged */
function readData(file) {
  try {
    const bytes = zlib.gunzipSync(fs.readFileSync(file), { maxOutputLength: MAX_BYTES })
    return nbt.simplify(nbt.parseUncompressed(bytes)).Data ?? null
  } catch {
    return null
  }
}

/**
 * Throws for a save that is too old.
 * @param {string} root @returns {Vec3 | null} the spawn, if there is one in the overworld
 */
function readSpawn(root) {
  const file = path.join(root, 'level.dat')
  const data = readData(file) ?? readData(`${file}_old`)
  if (!data) {
    if (fs.existsSync(file)) warn(`${file} is damaged, so the save's own spawn is not known.`)
    return null
  }
  if (data.DataVersion < FIRST_DATA_VERSION) throw new SaveError(tooOld(root, data.Version?.Name))
  // 1.21.9 moved the three numbers into one compound.
  const { pos = [data.SpawnX, data.SpawnY, data.SpawnZ], dimension = 'overworld' } =
    data.spawn ?? {}
  const [x, y, z] = Array.isArray(pos) ? pos : []
  const isUsable = [x, y, z].every(Number.isInteger) && /(^|:)overworld$/.test(dimension)
  return isUsable ? new Vec3(x, y, z) : null
}

module.exports = { readSpawn }
