// The bot's air, its wounds and its death.
const { CallError } = require('../rpc/calls')
const { plainText } = require('../connection/text')
const { clock } = require('../time/clock')

const AIR_METADATA_KEY = 1
const AIR_PER_BUBBLE = 15
/** Burning hurts twice a second, so wounds are told together. */
const GATHER_MS = 1000

class Vitals {
  // mineflayer's own oxygenLevel takes the air of whichever entity was updated last.
  oxygen = 20
  /** @type {{id: number, at: number} | undefined} */
  lastAttacker
  /** The latest one. @type {CallError | undefined} */
  death
  /** Where its items fell, until upkeep has seen to them. @type {{position: Wire.Position, dimension: string} | undefined} */
  grave
  /** A death takes the items before the health. */
  #carriedAt = 0
  #health = 0
  #cause = ''
  #lost = 0
  #deathMessage = ''
  /** @type {string[]} */
  #damageTypes = []

  /** @param {Session} session */
  constructor(session) {
    this.session = session
  }

  listen() {
    const { bot } = this.session
    const client = bot._client
    client.on('entity_metadata', ({ entityId, metadata }) => {
      if (entityId !== bot.entity?.id) return
      const air = metadata.find((/** @type {any} */ { key }) => key === AIR_METADATA_KEY)
      if (air) this.oxygen = Math.max(0, Math.round(air.value / AIR_PER_BUBBLE))
    })
    client.on('registry_data', ({ id, entries }) => {
      if (id !== 'minecraft:damage_type') return
      this.#damageTypes = entries.map((/** @type {any} */ { key }) => key.replace(/^.*:/, ''))
    })
    client.on('damage_event', ({ entityId, sourceTypeId, sourceCauseId }) => {
      if (entityId !== bot.entity?.id) return
      const attacker = bot.entities[sourceCauseId - 1]
      if (attacker) this.lastAttacker = { id: attacker.id, at: clock.now() }
      this.#cause = attacker?.username ?? attacker?.name ?? this.#damageTypes[sourceTypeId] ?? ''
    })
    // Before 1.17 one packet tells of a fight's start, its end and a death, which alone has words.
    for (const packet of ['death_combat_event', 'combat_event']) {
      client.on(packet, ({ message }) => {
        if (message) this.#deathMessage = plainText(bot, message)
      })
    }
    bot.once('spawn', () =>
      bot.inventory.on('updateSlot', (/** @type {number} */ _, /** @type {unknown} */ before) => {
        if (before) this.#carriedAt = clock.now()
      }),
    )
    // Ahead of mineflayer, which answers a death with a respawn at once.
    client.prependListener('update_health', ({ health }) => this.#healthIs(health))
  }

  /** @param {number} health */
  #healthIs(health) {
    const before = this.#health
    this.#health = health
    if (health >= before) return
    if (!this.#lost) clock.after(GATHER_MS, () => this.#tellWounds())
    this.#lost += before - health
    if (health <= 0) this.#die()
  }

  #tellWounds() {
    if (!this.#lost) return
    this.session.events.add('damage', { lost: this.#lost, health: this.#health, by: this.#cause })
    this.#lost = 0
  }

  #die() {
    const { bot, calls, events } = this.session
    const { x, y, z } = bot.entity.position.floored()
    const cause = this.#deathMessage || this.#cause || 'an unknown cause'
    const damageType = this.#cause
    this.#tellWounds()
    this.oxygen = 20
    this.#deathMessage = this.#cause = ''
    this.lastAttacker = undefined
    const death = { cause, position: { x, y, z } }
    const hadItems = bot.inventory.slots.some(Boolean) || clock.now() - this.#carriedAt < GATHER_MS
    const isLost = /lava|out_of_world/.test(damageType)
    this.grave =
      hadItems && !isLost ? { position: death.position, dimension: bot.game.dimension } : undefined
    events.add('death', death)
    this.death = new CallError('DIED', `Died at (${x}, ${y}, ${z}): ${cause}.`, death)
    calls.stop(this.death)
  }
}

exports.Vitals = Vitals
