const { FIRST_ARMOUR_SLOT } = require('../data/armour')
const { frame } = require('../net/frames')
const { inventoryMenu } = require('../windows/crafting-menus')
const { OFF_HAND } = require('./inventory')
const { Living } = require('./living')

/** In the protocol's order. */
const GAME_MODES = ['survival', 'creative', 'adventure', 'spectator']
const ABILITY_FLAGS = [0, 13, 0, 7]
const LOADING_TICKS = 60

class Player extends Living {
  syncEveryTicks = 2
  gameMode = 'survival'
  food = 20
  saturation = 5
  exhaustion = 0
  /** @type {Items} hotbar 0-8, main 9-35, armour 36-39 from the feet up, off hand 40 */
  inventory = new Array(41).fill(null)
  /** @type {Items} */ enderItems = new Array(27).fill(null)
  selected = 0
  /** @type {Vec3 | null} */ spawnPoint = null
  /** The spawn point is a bed's, and counts only while the bed stands. */
  spawnsAtBed = false
  /** @type {{bed: Vec3, ticks: number} | null} */ sleep = null
  /** @type {ItemInUse | null} */ using = null
  /** @type {number | null} the tick of a teleport that the client has yet to confirm */
  teleportedAt = null
  lastWindowId = 0
  /** @type {{centre: number, chunks: Set<number>, missing: number[]}} as chunk keys */
  view = { centre: Number.NaN, chunks: new Set(), missing: [] }
  #sentHealth = ''

  /** @param {Game} game @param {Connection} connection @param {number} [id] kept over a respawn */
  constructor(game, connection, id) {
    super(game, 'player', game.spawn.offset(0.5, 0, 0.5), id)
    this.connection = connection
    this.name = connection.name
    this.uuid = connection.uuid
    this.loadedAt = game.ticks + LOADING_TICKS
    /** @type {Menu} */ this.inventoryMenu = inventoryMenu(this)
    /** @type {Menu} */ this.menu = this.inventoryMenu
  }

  /** Until the client says it has loaded the world, or 3 s pass, it can neither act nor be hurt. */
  get loaded() {
    return this.game.ticks >= this.loadedAt
  }

  get held() {
    return this.inventory[this.selected]
  }

  get isOp() {
    return this.game.ops.has(this.name.toLowerCase())
  }

  /** Whether it can be hurt and go hungry. */
  get mortal() {
    return this.gameMode === 'survival' || this.gameMode === 'adventure'
  }

  get eyes() {
    return this.position.offset(0, this.sneaking ? 1.27 : 1.62, 0)
  }

  /** @param {number} hand as packets number it */
  slotOfHand(hand) {
    return hand === 1 ? OFF_HAND : this.selected
  }

  equipment() {
    const armour = this.inventory.slice(FIRST_ARMOUR_SLOT, OFF_HAND)
    return [this.held, this.inventory[OFF_HAND], ...armour]
  }

  /** @param {number} exhaustion */
  tire(exhaustion) {
    if (this.mortal) this.exhaustion = Math.min(40, this.exhaustion + exhaustion)
  }

  /** @param {string} name @param {object} params */
  send(name, params) {
    this.connection.write(frame(name, params))
  }

  /** @param {string} name @param {object} params */
  tell(name, params) {
    this.game.broadcast(name, params, [this, ...this.watchers])
  }

  /** @param {Vec3} position */
  teleport(position, yaw = this.yaw, pitch = this.pitch) {
    super.teleport(position, yaw, pitch)
    this.teleportedAt = this.game.ticks
    const teleportId = ++this.connection.teleportId
    this.send('position', { teleportId, ...position, dx: 0, dy: 0, dz: 0, yaw, pitch, flags: {} })
  }

  sendAbilities() {
    const flags = ABILITY_FLAGS[GAME_MODES.indexOf(this.gameMode)]
    this.send('abilities', { flags, flyingSpeed: 0.05, walkingSpeed: 0.1 })
  }

  /** As in the game, a change of saturation alone is sent only when it runs out. */
  sendHealth() {
    const { health, food, saturation } = this
    const summary = `${health} ${food} ${saturation === 0}`
    if (summary === this.#sentHealth) return
    this.#sentHealth = summary
    this.send('update_health', { health, food, foodSaturation: saturation })
  }
}

exports.Player = Player
exports.GAME_MODES = GAME_MODES
