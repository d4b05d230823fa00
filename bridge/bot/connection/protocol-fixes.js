// Corrects how the libraries read packets. An item's components have no length on the wire, so one
// wrong definition makes the whole window that holds the item unreadable.

/** @typedef {string | [string, unknown]} Definition a type, in protodef's notation */

// Protocol numbers.
const V1_20_5 = 766
const V1_21 = 767
const V1_21_2 = 768
const V1_21_4 = 769
const V1_21_5 = 770
const V1_21_9 = 773
const V1_21_11 = 774
const V26_1 = 775
/** Later versions are left alone, since nobody has compared them. */
const NEWEST = V26_1

const NBT = 'anonymousNbt'
/** @param {Definition} type @returns {Definition} */
const optional = (type) => ['option', type]
/** @param {Definition} type @returns {Definition} */
const list = (type) => ['array', { countType: 'varint', type }]
/** @param {Record<string, Definition | false>} fields false leaves one out @returns {Definition} */
const record = (fields) => [
  'container',
  Object.entries(fields).flatMap(([name, type]) => (type ? [{ name, type }] : [])),
]
/** A registry's id, or the value itself. @param {string} baseName @param {string} type @returns {Definition} */
const holder = (baseName, type) => [
  'registryEntryHolder',
  { baseName, otherwise: { name: 'data', type } },
]

/**
 * Call it before the connection enters the play state. Safe to repeat.
 * @param {Bot} bot
 */
function correctProtocol(bot) {
  const { protocol, version } = bot.registry
  const number = version.version
  if (number < V1_20_5 || number > NEWEST) return
  correctSharedTypes(protocol.types, number)
  correctComponents(fieldOf(protocol.types.SlotComponent, 'data').type[1].fields, number)
  if (number === V1_21_2) {
    const explosion = protocol.play.toClient.types.packet_explosion
    fieldOf(explosion, 'playerKnockback').type = optional('vec3f64')
  }
  if (number >= V1_21_9) keepVelocitiesUnscaled(bot)
}

/** @param {any} container @param {string} name */
function fieldOf(container, name) {
  return container[1].find((/** @type {{name: string}} */ field) => field.name === name)
}

/** @param {Record<string, any>} types @param {number} number */
function correctSharedTypes(types, number) {
  fieldOf(types.Slot, 'itemCount').type = 'varint'
  fieldOf(types.ItemWrittenBookPage, 'filteredContent').type = optional(NBT)
  fieldOf(types.ItemBlockPredicate, 'nbt').type = optional(NBT)
  fieldOf(types.ItemBlockProperty, 'value').type[1].fields.false = record({
    minValue: optional('string'),
    maxValue: optional('string'),
  })
  if (number < V1_21_2) {
    types.InstrumentData = record({
      soundEvent: 'ItemSoundHolder',
      useDuration: 'varint',
      range: 'f32',
    })
  }
  if (number === V1_21_2) {
    types.BannerPattern = record({ assetId: 'string', translationKey: 'string' })
    fieldOf(types.BannerPatternLayer, 'pattern').type = holder('patternId', 'BannerPattern')
  }
  if (number < V1_21_4) {
    const key = number < V1_21_2 ? 'varint' : 'string'
    types.ArmorTrimMaterial = record({
      assetName: 'string',
      ingredientId: 'varint',
      itemModelIndex: 'f32',
      overrideArmorAssets: list(record({ key, value: 'string' })),
      description: NBT,
    })
  }
  if (number >= V1_21) {
    types.EntityMetadataPaintingVariant = record({
      width: 'varint',
      height: 'varint',
      assetId: 'string',
      title: number >= V1_21_2 && optional(NBT),
      author: number >= V1_21_2 && optional(NBT),
    })
  }
  if (number >= V1_21_5) {
    fieldOf(types.DataComponentMatchers, 'partialMatchers').type = list(
      record({ isPredicateType: number >= V1_21_11 && 'bool', type: 'varint', predicate: NBT }),
    )
  }
}

/** @param {Record<string, Definition>} components @param {number} number */
function correctComponents(components, number) {
  if (number < V1_21_2) {
    components.potion_contents = record({
      potionId: optional('varint'),
      customColor: optional('i32'),
      customEffects: list('ItemPotionEffect'),
    })
    components.food = record({
      nutrition: 'varint',
      saturationModifier: 'f32',
      canAlwaysEat: 'bool',
      secondsToEat: 'f32',
      usingConvertsTo: number >= V1_21 && optional('Slot'),
      effects: list(record({ effect: 'ItemPotionEffect', probability: 'f32' })),
    })
  }
  if (number === V1_21_2) components.custom_model_data = 'varint'
  if (number >= V1_21_9) {
    const bee = { type: 'varint', nbtData: NBT, ticksInHive: 'varint', minTicksInHive: 'varint' }
    components.bees = record({ bees: list(record(bee)) })
  }
  if (number >= V26_1) {
    // What could be a name until 1.21.11 is now always an id, or a set of ids.
    fieldOf(components.blocks_attacks, 'bypassedBy').type = optional('IDSet')
    Object.assign(components, {
      instrument: holder('instrumentId', 'InstrumentData'),
      jukebox_playable: holder('songId', 'JukeboxSongData'),
      provides_trim_material: holder('materialId', 'ArmorTrimMaterial'),
      provides_banner_patterns: 'IDSet',
      damage_resistant: 'IDSet',
      damage_type: 'varint',
      'chicken/variant': 'varint',
      'chicken/sound_variant': 'varint',
      'zombie_nautilus/variant': 'varint',
    })
  }
}

/**
 * From 1.21.9 a velocity arrives in blocks a tick, and mineflayer still divides it by 8,000.
 * These listeners run after its own.
 * @param {Bot} bot
 */
function keepVelocitiesUnscaled(bot) {
  for (const packet of ['entity_velocity', 'spawn_entity']) {
    bot._client.on(packet, ({ entityId, velocity }) => {
      bot.entities[entityId]?.velocity.set(velocity.x, velocity.y, velocity.z)
    })
  }
}

module.exports = { correctProtocol }
