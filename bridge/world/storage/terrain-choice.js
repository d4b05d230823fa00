// Which terrain a world gets: a saved world keeps its own, since it stores only what has changed.

const fs = require('node:fs')
const { SaveError } = require('../anvil/errors')
const { warn } = require('../notices')
const { GENERATORS } = require('../terrain/generators')

const USE_NEW_FOLDER = 'start in another folder (or MINEFLEET_HOME) for a new world'

/** Loaded late, since most worlds are generated. @param {string} save @param {SaveOrigin} [earlier] */
const openSave = (save, earlier) => require('../anvil').openSave(save, earlier)

/** @param {string} a @param {string} b */
const isSameFolder = (a, b) => fs.existsSync(b) && fs.realpathSync(a) === fs.realpathSync(b)

/** @param {Settings} settings @param {{save: string, origin?: SaveOrigin}} saved */
function reopenSave({ directory, save: named }, { save, origin }) {
  /** @param {string} problem and one way out of it */
  const refusal = (problem) =>
    new SaveError(
      `${directory} holds changes to the save ${save}, ${problem}, or ${USE_NEW_FOLDER}.`,
    )
  const hasMoved = !fs.existsSync(save)
  if (hasMoved && !named) {
    throw refusal('which is no longer there. Move it back, name its new place with --world')
  }
  if (!hasMoved && named && !isSameFolder(save, named)) {
    throw refusal(`not to ${named}. Remove --world to continue with it`)
  }
  const folder = named ?? save
  const terrain = openSave(folder, origin)
  if (origin && terrain.origin.fingerprint !== origin.fingerprint) {
    if (hasMoved) throw refusal(`and ${named} is another save. Name the right one`)
    warn(
      `${folder} has changed since the last start. Where bots have dug or built, the older blocks stay.`,
    )
  }
  return { save: folder, terrain }
}

/**
 * @param {Settings} settings @param {any} saved what `readSave` gave
 * @returns {{settings: Settings, terrain: TerrainGenerator}}
 */
function chooseTerrain(settings, saved) {
  const { generator, seed } = saved ?? settings
  if (saved?.save) {
    const { save, terrain } = reopenSave(settings, saved)
    return { settings: { ...settings, generator, seed, save }, terrain }
  }
  if (saved && settings.save) {
    throw new SaveError(
      `${settings.directory} holds a ${generator} world with seed ${seed}. Remove --world to continue with it, or ${USE_NEW_FOLDER}.`,
    )
  }
  const terrain = settings.save ? openSave(settings.save) : GENERATORS[generator](seed)
  return { settings: { ...settings, generator, seed }, terrain }
}

module.exports = { chooseTerrain }
