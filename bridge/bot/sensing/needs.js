// Notices when upkeep is due. Like a danger, a need interrupts the guarded calls, and the worker acts.
const { Ground } = require('../navigation/ground-height')
const { clock } = require('../time/clock')
const { food: FOOD, night: NIGHT } = require('../../game-facts.json')

/** An `eat` job that is on its way goes first. */
const HUNGER_DELAY_MS = 2000
/** Most short jobs are done by then, and need no shelter. */
const NIGHT_DELAY_MS = 20_000
const SURVEY_MS = 1000
/** Fewer may have been summoned, or have come from a spawner. */
const MANY_MONSTERS = 3
const MONSTERS_REMEMBERED_MS = 600_000
const WEARABLE = /_(helmet|chestplate|leggings|boots)$|^shield$/

class Needs {
  /** @type {Wire.UpkeepRules} */
  rules = { meals: [], last_resorts: [], armour: false, recover: false }
  /** @type {Set<string>} what the running job is to deliver */ #reserved = new Set()
  #mindsNightFrom = Infinity
  #hungrySince = Infinity
  #armouredAt = 0
  #surveyedAt = 0
  #monstersAt = -Infinity
  #isOutAtNight = false

  /** @param {Session} session */
  constructor(session) {
    this.session = session
  }

  /** @param {Wire.ExpectRequest} request */
  expect({ reserved, night }) {
    this.#reserved = new Set(reserved)
    const from = Math.min(this.#mindsNightFrom, clock.now() + NIGHT_DELAY_MS)
    this.#mindsNightFrom = night ? from : Infinity
  }

  /** Whether this world spawns monsters, to judge by those that the server has shown lately. */
  hasMonsters() {
    const { bot, knownNames } = this.session
    const monsters = Object.values(bot.entities).filter(({ name }) => knownNames.hostile.has(name))
    if (monsters.length >= MANY_MONSTERS) this.#monstersAt = clock.now()
    return clock.now() - this.#monstersAt < MONSTERS_REMEMBERED_MS
  }

  /** The worker has seen to it. @param {string | number} need */
  settle(need) {
    if (need === 'armour') this.#armouredAt = clock.now()
    if (need === 'recover') this.session.vitals.grave = undefined
    if (need === 'night') this.#surveyedAt = 0
  }

  /**
   * @param {(need: Wire.Threat['kind']) => boolean} minds
   * @returns {Wire.Threat | undefined}
   */
  due(minds) {
    const { bot, vitals } = this.session
    const { onGround, isInWater } = bot.entity
    // Never in the middle of a jump, or while leaning over an edge.
    if (!(onGround || isInWater) || bot.getControlState('sneak') || bot.isSleeping) return undefined
    /** @type {(kind: Wire.Threat['kind']) => Wire.Threat} */
    const need = (kind) => ({ kind, entity: null, position: vitals.grave?.position ?? null })
    if (this.#wantsArmour() && minds('armour')) return need('armour')
    if (this.#wantsFood() && minds('hunger')) return need('hunger')
    if (this.#wantsItsItems() && minds('recover')) return need('recover')
    return minds('night') && this.#wantsShelter() ? need('night') : undefined
  }

  #wantsArmour() {
    const attackedAt = this.session.vitals.lastAttacker?.at ?? 0
    if (!this.rules.armour || attackedAt <= this.#armouredAt) return false
    if (this.#carries((name) => WEARABLE.test(name))) return true
    this.settle('armour')
    return false
  }

  #wantsFood() {
    const { food, health } = this.session.bot
    const { meals, last_resorts } = this.rules
    /** @param {string} name */
    const serves = (name) =>
      meals.includes(name) || (food <= FOOD.starving && last_resorts.includes(name))
    const isHungry = food <= FOOD.hungry || (food < FOOD.toHeal && health <= FOOD.healthToEatAt)
    if (!isHungry || !this.#carries(serves)) {
      this.#hungrySince = Infinity
      return false
    }
    this.#hungrySince = Math.min(this.#hungrySince, clock.now())
    return clock.now() - this.#hungrySince >= HUNGER_DELAY_MS
  }

  #wantsItsItems() {
    const { bot, vitals } = this.session
    return this.rules.recover && vitals.grave?.dimension === bot.game.dimension
  }

  #wantsShelter() {
    const { bot, chunks } = this.session
    const now = clock.now()
    if (now < this.#mindsNightFrom) return false
    if (now - this.#surveyedAt >= SURVEY_MS) {
      this.#surveyedAt = now
      const { timeOfDay, doDaylightCycle } = bot.time
      const isNight = doDaylightCycle && timeOfDay >= NIGHT.falls && timeOfDay < NIGHT.ends
      this.#isOutAtNight =
        this.hasMonsters() &&
        isNight &&
        String(bot.game.dimension).endsWith('overworld') &&
        !new Ground(chunks.terrain()).isBelow(bot.entity.position.floored())
    }
    return this.#isOutAtNight
  }

  /** @param {(name: string) => boolean} suits */
  #carries(suits) {
    const { bot } = this.session
    const items = [...(bot.currentWindow ?? bot.inventory).items(), bot.inventory.slots[45]]
    return items.some((item) => item && suits(item.name) && !this.#reserved.has(item.name))
  }
}

exports.Needs = Needs
