const { translate } = require('../data/text')
const { writeSave } = require('../storage/save-file')
const { failure } = require('./reader')

/** @type {Command} */
function gamerule(reader, { game: { gamerules } }) {
  const name = reader.choice(...Object.keys(gamerules))
  if (!reader.more) return translate('commands.gamerule.query', name, String(gamerules[name]))
  const value = typeof gamerules[name] === 'boolean' ? reader.boolean() : reader.integer()
  reader.end()
  gamerules[name] = value
  return translate('commands.gamerule.set', name, String(value))
}

/** @type {Command} */
function difficulty(reader, { game }) {
  const label = () => translate(`options.difficulty.${game.difficulty}`)
  if (!reader.more) return translate('commands.difficulty.query', label())
  const level = reader.choice('peaceful', 'easy', 'normal', 'hard')
  reader.end()
  if (level === game.difficulty) throw failure('commands.difficulty.failure', level)
  game.difficulty = level
  game.broadcast('difficulty', { difficulty: level, difficultyLocked: false })
  return translate('commands.difficulty.success', label())
}

/** @type {Command} */
function seed(reader, { game }) {
  reader.end()
  return translate('commands.seed.success', `[${game.settings.seed}]`)
}

/** @type {Command} */
function saveAll(reader, { game, reply }) {
  reader.accept('flush')
  reader.end()
  reply(translate('commands.save.saving'))
  writeSave(game)
  reply(translate('commands.save.success'))
}

module.exports = { gamerule, difficulty, seed, 'save-all': saveAll }
