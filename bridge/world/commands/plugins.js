// Commands that the game lacks. They stand in for a chat plugin's, a proxy's and a world manager's.

const { GENERATORS } = require('../terrain/generators')
const { CommandError } = require('./reader')
const { readPlayers } = require('./selectors')

const TICK_MS = 50
const SWITCH_TICKS = { usual: 20, most: 400 }

/** @param {boolean} isMuted @returns {Command} */
const muting = (isMuted) => (reader, source) => {
  const { muted, settings } = source.game
  const players = readPlayers(reader, source)
  reader.end()
  if (settings.rules !== 'paper') throw new CommandError('Muting needs rules = "paper"')
  for (const { name } of players) {
    muted[isMuted ? 'add' : 'delete'](name.toLowerCase())
    source.reply(`${isMuted ? 'Muted' : 'Unmuted'} ${name}`)
  }
}

/** @type {Command} */
function reconfigure(reader, source) {
  const players = readPlayers(reader, source)
  const ticks = reader.more ? reader.integer(0, SWITCH_TICKS.most) : SWITCH_TICKS.usual
  reader.end()
  for (const { name, connection } of players) {
    source.reply(`Sent ${name} back to configuration`)
    connection.reconfigure(ticks * TICK_MS)
  }
}

/** `regenerate [GENERATOR] [SEED]` discards all that has happened in the world. @type {Command} */
function regenerate(reader, { game, name }) {
  if (name !== 'Rcon') throw new CommandError('Only the console may regenerate the world')
  const generator = Object.keys(GENERATORS).find((known) => reader.accept(known))
  const limit = Number.MAX_SAFE_INTEGER
  const seed = reader.more ? reader.integer(-limit, limit) : game.settings.seed
  reader.end()
  game.emit('regenerate', { seed, ...(generator && { generator, save: null }) })
  return 'Regenerated the world'
}

module.exports = { mute: muting(true), unmute: muting(false), reconfigure, regenerate }
