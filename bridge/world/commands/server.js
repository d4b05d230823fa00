const { translate } = require('../data/text')
const { writeSave } = require('../storage/save-file')
const { failure } = require('./reader')

/** @type {Command} */
function gamerule(reader, { game: { gamerules }, reply }) {
  const name = reader.choice(...Object.keys(gamerules))
  if (!reader.more)
    return reply(translate('commands.gamerule.query', name, String(gamerules[name])))
  const value = typeof gamerules[name] === 'boolean' ? reader.boolean() : reader.integer()
  reader.end()
  gamerules[name] = value
  reply(translate('commands.gamerule.set', name, String(value)))
}

/** @type {Command} */
function difficulty(reader, { game, reply }) {
  if (!reader.more) {
    return reply(
      translate('commands.difficulty.query', translate(`options.difficulty.${game.difficulty}`)),
    )
  }
  const level = reader.choice('peaceful', 'easy', 'normal', 'hard')
  reader.end()
  if (level === game.difficulty) throw failure('commands.difficulty.failure', level)
  game.difficulty = level
  game.broadcast('difficulty', { difficulty: level, difficultyLocked: false })
  reply(translate('commands.difficulty.success', translate(`options.difficulty.${level}`)))
}

/** @type {Command} */
function seed(reader, { game, reply }) {
  reader.end()
  reply(translate('commands.seed.success', `[${game.settings.seed}]`))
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
