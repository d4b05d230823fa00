// Finds the region files in a save's folder, or says what the folder is instead.
const fs = require('node:fs')
const path = require('node:path')
const { SaveError, tooOld } = require('./errors')

const OVERWORLD = path.join('dimensions', 'minecraft', 'overworld')
/** Where a dimension's `region` folder can be, best first. 26.1 brought `dimensions`. */
const DIMENSIONS = [
  OVERWORLD,
  '.',
  path.join('dimensions', 'minecraft', 'the_nether'),
  'DIM-1',
  path.join('dimensions', 'minecraft', 'the_end'),
  'DIM1',
]
const OTHER_DIMENSION = /^(DIM-?1|the_nether|the_end)$/
const MAX_SEARCHED = 200
const MAX_SUGGESTED = 5

/** @param {string} folder @returns {string[]} none for what is not a folder */
function namesIn(folder) {
  try {
    return fs.readdirSync(folder).sort()
  } catch (error) {
    const { code } = /** @type {NodeJS.ErrnoException} */ (error)
    if (code === 'ENOENT' || code === 'ENOTDIR') return []
    throw new SaveError(`Cannot read ${folder} (${code}). Check its permissions.`)
  }
}

/** @param {string} folder @param {string} extension */
const hasRegions = (folder, extension = '.mca') =>
  namesIn(folder).some((name) => name.startsWith('r.') && name.endsWith(extension))

/** @param {string} folder */
const looksLikeSave = (folder) =>
  ['level.dat', 'region', OVERWORLD].some((name) => fs.existsSync(path.join(folder, name)))

/** The saves in a server's folder, in `saves`, or in `.minecraft`. @param {string} folder */
function savesInside(folder) {
  return [folder, path.join(folder, 'saves')].flatMap((parent) => {
    const names = namesIn(parent).slice(0, MAX_SEARCHED)
    return names.map((name) => path.join(parent, name)).filter(looksLikeSave)
  })
}

/** @param {string} save */
const bedrockEdition = (save) =>
  `${save} is a Bedrock Edition world, and only Java Edition saves can be read. Convert a copy, for example with Chunker, and name that.`

/** @param {string} file @returns {string} what it is, and what to do */
function notAFolder(file) {
  if (/\.(mcworld|mctemplate)$/i.test(file)) return bedrockEdition(file)
  if (/\.(zip|tar|t?gz|xz|zst|7z|rar)$/i.test(file)) {
    return `${file} is an archive. Unpack it, and name the folder with level.dat.`
  }
  const above = [path.dirname(file), path.dirname(path.dirname(file))].find(looksLikeSave)
  return `${file} is a file. Name the save's folder${above ? `, ${above}` : ', which holds level.dat and region'}.`
}

/** @param {string} save a folder with no region files where they belong @returns {string} what it is, and what to do */
function wrongFolder(save) {
  const names = namesIn(save)
  const [parent, regions] = [path.dirname(save), path.join(save, 'region')]
  if (names.includes('db') || names.includes('levelname.txt')) return bedrockEdition(save)
  if (hasRegions(regions, '.mcr')) return tooOld(save)
  if (hasRegions(regions, '.linear')) {
    return `${save} has regions in the Linear format. Convert a copy to .mca files.`
  }
  if (looksLikeSave(save)) {
    return `${save} has no region files, so it has no land. Play in it once, or copy the whole save.`
  }
  const inside = savesInside(save)
  if (inside.length > 0) {
    const kind = names.includes('server.properties') ? "a server's folder" : 'a folder of saves'
    const more = inside.length > MAX_SUGGESTED ? ', ...' : ''
    return `${save} is ${kind}. Name one save in it: ${inside.slice(0, MAX_SUGGESTED).join(', ')}${more}`
  }
  if (looksLikeSave(parent)) {
    return `${save} is only a part of a save. Name the folder above it, ${parent}.`
  }
  if (hasRegions(save)) {
    return `${save} holds loose region files. Put them in a folder named region, and name the folder above that.`
  }
  return `${save} is not a Minecraft save: it has no level.dat and no region folder. Name a world's folder, such as .minecraft/saves/NAME or a server's world.`
}

/**
 * @param {string} save
 * @returns {{regions: string, root: string, isOverworld: boolean}} `root` is where level.dat belongs
 */
function findLayout(save) {
  if (!fs.existsSync(save)) throw new SaveError(`${save} does not exist. Name a save's folder.`)
  if (!fs.statSync(save).isDirectory()) throw new SaveError(notAFolder(save))
  const dimension = DIMENSIONS.map((name) => path.join(save, name)).find((folder) =>
    hasRegions(path.join(folder, 'region')),
  )
  if (!dimension) throw new SaveError(wrongFolder(save))
  return {
    regions: path.join(dimension, 'region'),
    root: dimension.endsWith(OVERWORLD) ? path.join(dimension, '../../..') : save,
    isOverworld: !OTHER_DIMENSION.test(path.basename(dimension)),
  }
}

module.exports = { findLayout }
