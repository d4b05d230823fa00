const fs = require('node:fs')
const path = require('node:path')
const { StartError } = require('../log')
const { GENERATORS } = require('../terrain/generators')
const { restore, snapshot } = require('./snapshot')

/** A world on a Java Edition save has format 2, so that older versions refuse it. */
const FORMAT = 2
const GENERATED_FORMAT = 1
const FILE_NAME = 'world.json'
const DAMAGED = 'it is damaged; move it away to start again'

/** @param {any} saved */
function namesSave({ save, origin }) {
  const spawn = Array.isArray(origin?.spawn) ? origin.spawn : []
  return typeof save === 'string' && spawn.length === 3 && spawn.every(Number.isInteger)
}

/** @param {string | null} directory @returns {any} null where nothing has been saved yet */
function readSave(directory) {
  if (directory === null) return null
  const file = path.join(directory, FILE_NAME)
  let saved
  try {
    fs.mkdirSync(directory, { recursive: true })
    if (!fs.existsSync(file)) return null
    saved = JSON.parse(fs.readFileSync(file, 'utf8'))
  } catch (error) {
    const why = error instanceof SyntaxError ? DAMAGED : error
    throw new StartError(`Cannot read the saved world ${file}: ${why}.`)
  }
  if (saved?.format > FORMAT) {
    throw new StartError(
      `The saved world ${file} has format ${saved.format}, newer than this version's ${FORMAT}; upgrade minefleet or move it away.`,
    )
  }
  const isKnown = saved?.format === FORMAT ? namesSave(saved) : saved?.format === GENERATED_FORMAT
  if (!isKnown || !Object.hasOwn(GENERATORS, saved.generator)) {
    throw new StartError(`${file} is not a saved practice world; move it away to start again.`)
  }
  return saved
}

/** @param {Game} game @param {any} saved what `readSave` gave */
function loadSave(game, saved) {
  try {
    restore(game, saved)
  } catch (error) {
    const file = path.join(game.settings.directory ?? '', FILE_NAME)
    throw new StartError(`Cannot read the saved world ${file} (${error}): ${DAMAGED}.`)
  }
}

/** Renames a finished file into place, so a crash leaves the last save whole. @param {Game} game */
function writeSave(game) {
  const { directory, save } = game.settings
  if (directory === null) return
  const file = path.join(directory, FILE_NAME)
  const format = save ? FORMAT : GENERATED_FORMAT
  fs.writeFileSync(`${file}.new`, JSON.stringify({ format, ...snapshot(game) }), { flush: true })
  fs.renameSync(`${file}.new`, file)
}

module.exports = { readSave, loadSave, writeSave }
