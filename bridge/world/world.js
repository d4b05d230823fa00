// The game that the process serves. `regenerate` replaces it, and the sockets stay.
const { seedChance } = require('./data/chance')
const { translate } = require('./data/text')
const { Game } = require('./game')
const log = require('./log')
const { flushNotices } = require('./notices')
const { installRules } = require('./rules')
const { loadSave, readSave, writeSave } = require('./storage/save-file')
const { chooseTerrain } = require('./storage/terrain-choice')

const MAX_READ_AHEAD_CHUNKS = 6
/** Workers know these words, and join again at once. */
const REGENERATING = 'The world is being regenerated'

class World {
  /** @param {Settings} settings */
  constructor(settings) {
    this.game = this.#create(settings, readSave(settings.directory))
  }

  start() {
    if (this.game.settings.save) readAroundSpawn(this.game)
    this.passOnNotices()
    this.game.pacer.start()
  }

  /** @returns {boolean} whether it was saved */
  stop() {
    this.#close(translate('multiplayer.disconnect.server_shutdown'))
    return this.save()
  }

  save() {
    return log.guarded('saving', () => writeSave(this.game))
  }

  passOnNotices() {
    log.guarded('writing notices', () => flushNotices(this.game.settings.directory))
  }

  /** @param {Settings} given @param {any} saved what `readSave` gave */
  #create(given, saved) {
    const { settings, terrain } = chooseTerrain(given, saved)
    const game = new Game(settings, terrain)
    installRules(game)
    if (saved) loadSave(game, saved)
    seedChance(settings.seed, game.gameTime)
    return game.on('regenerate', (changes) => this.#regenerate({ ...settings, ...changes }))
  }

  /** @param {Settings} settings */
  #regenerate(settings) {
    const fresh = this.#create(settings, null)
    fresh.ops = this.game.ops
    this.#close(REGENERATING)
    this.game = fresh
    // Leaving players have drawn numbers meanwhile.
    seedChance(settings.seed, 0)
    this.save()
    this.start()
  }

  /** @param {Text} reason */
  #close(reason) {
    this.game.pacer.stop()
    for (const { connection } of this.game.players) connection.kick(reason)
    this.passOnNotices()
  }
}

/** What the first players will see, so that its notices come with the start. @param {Game} game */
function readAroundSpawn({ spawn, settings, terrain }) {
  const reach = Math.min(settings.viewDistance, MAX_READ_AHEAD_CHUNKS) * 16
  for (let x = spawn.x - reach; x <= spawn.x + reach; x += 16) {
    for (let z = spawn.z - reach; z <= spawn.z + reach; z += 16) terrain.get(x, 0, z)
  }
}

exports.World = World
