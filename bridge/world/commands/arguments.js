// Positions, blocks and items as commands write them.

const { Vec3 } = require('vec3')
const { blockNamed, propertiesOf } = require('../data/blocks')
const { enchantmentsFrom } = require('../data/enchantments')
const { data } = require('../data/registry')
const { savedName } = require('../data/text')
const { MAX_Y, MIN_Y } = require('../geometry')
const { blockTag, levelsIn } = require('./nbt-views')
const { failure } = require('./reader')
const { contains, readCompound, readQuoted, readOptionalCompound } = require('./snbt')

const WORLD_EDGE = 30_000_000

/** The tags that commands know, for blocks and items alike. @type {Map<string, RegExp>} */
const TAGS = new Map([
  ['logs', /_(log|wood|hyphae)$|(crimson|warped)_stem$/],
  ['planks', /_planks$/],
  ['leaves', /_leaves$/],
  ['doors', /_door$/],
  ['beds', /_bed$/],
  ['wool', /_wool$/],
  ['air', /^(cave_|void_)?air$/],
])

/**
 * One coordinate, where `~` counts from `origin`.
 * @param {Reader} reader @param {number} origin @param {'int' | 'double'} kind
 * @param {number} [centring] added to a number written without a point
 */
function readCoordinate(reader, origin, kind, centring = 0) {
  return reader.argument(() => {
    const start = reader.at
    if (reader.skip('~')) return origin + (reader.peekWord() ? reader.bareNumber('double') : 0)
    const value = reader.bareNumber(kind)
    return reader.text.slice(start, reader.at).includes('.') ? value : value + centring
  })
}

/** @param {Reader} reader @param {Source} source @param {'int' | 'double'} kind @param {number} centring */
function readTriple(reader, { position }, kind, centring) {
  const start = reader.at
  const [x, y, z] = position.toArray().map((origin, axis) => {
    if (axis > 0 && !reader.more) {
      reader.at = start
      throw reader.error('argument.pos3d.incomplete')
    }
    return readCoordinate(reader, origin, kind, axis === 1 ? 0 : centring)
  })
  if (Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) >= WORLD_EDGE)
    throw failure('argument.pos.outofworld')
  return new Vec3(x, y, z)
}

/** Whole x and z mean the middle of the block. @param {Reader} reader @param {Source} source */
const readPoint = (reader, source) => readTriple(reader, source, 'double', 0.5)

/** @param {Reader} reader @param {Source} source */
const readCell = (reader, source) => readTriple(reader, source, 'int', 0).floored()

/** @param {Reader} reader @param {Source} source */
function readLoadedCell(reader, source) {
  const cell = readCell(reader, source)
  if (!source.game.isLoaded(cell)) throw failure('argument.pos.unloaded')
  if (cell.y < MIN_Y || cell.y > MAX_Y) throw failure('argument.pos.outofworld')
  return cell
}

/** Two corners, as the lower one and the box that holds both. @param {Reader} reader @param {Source} source */
function readRegion(reader, source) {
  const [a, b] = [readLoadedCell(reader, source), readLoadedCell(reader, source)]
  const [low, high] = [a.min(b), a.max(b).offset(1, 1, 1)]
  return { low, box: [...low.toArray(), ...high.toArray()], volume: high.minus(low).volume() }
}

/** @param {Reader} reader @param {object} known @param {string} errorKey */
function readName(reader, known, errorKey) {
  const start = reader.at
  const name = reader.id()
  if (Object.hasOwn(known, name)) return name
  reader.at = start
  throw reader.error(errorKey, name.includes(':') ? name : `minecraft:${name}`)
}

/** @param {Reader} reader @param {string} errorKey */
function readTagPattern(reader, errorKey) {
  const name = reader.id()
  const pattern = TAGS.get(name)
  if (!pattern) throw reader.error(errorKey, `minecraft:${name}`)
  return pattern
}

/** @param {Reader} reader */
function readBlockParts(reader) {
  const name = readName(reader, data.blocksByName, 'argument.block.id.invalid')
  /** @type {Record<string, string>} */
  const props = {}
  if (reader.skip('[')) {
    reader.entries(']', () => {
      const key = reader.match(/^\w*/)
      const property = propertiesOf(name).find((known) => known.name === key)
      if (!property) throw reader.error('argument.block.property.unknown', `minecraft:${name}`, key)
      reader.expect('=')
      props[key] = reader.match(/^\w*/)
      if (property.values.includes(props[key])) return
      throw reader.error('argument.block.property.invalid', `minecraft:${name}`, props[key], key)
    })
  }
  return { name, props, nbt: readOptionalCompound(reader) }
}

/** @param {Reader} reader */
function readBlock(reader) {
  const { name, props, nbt } = reader.argument(() => readBlockParts(reader))
  return { block: blockNamed(name, props), nbt }
}

/** @param {Reader} reader @param {Source} source @returns {(cell: Vec3) => boolean} */
function readBlockTest(reader, { game }) {
  return reader.argument(() => {
    if (reader.skip('#')) {
      const pattern = readTagPattern(reader, 'arguments.block.tag.unknown')
      return (/** @type {Vec3} */ cell) => pattern.test(game.block(cell).name)
    }
    const { name, props, nbt } = readBlockParts(reader)
    /** @param {Block} block */
    const fits = (block) =>
      block.name === name && Object.keys(props).every((key) => block.props[key] === props[key])
    return (/** @type {Vec3} */ cell) =>
      fits(game.block(cell)) && (!nbt || contains(blockTag(game, cell), nbt))
  })
}

/** @param {Reader} reader @returns {Stack} */
function readItemParts(reader) {
  const name = readName(reader, data.itemsByName, 'argument.item.id.invalid')
  let [damage, enchantments, customName] = /** @type {[number?, Counts?, string?]} */ ([])
  if (reader.skip('[')) {
    reader.entries(']', () => {
      const known = { damage: true, enchantments: true, custom_name: true }
      const component = readName(reader, known, 'arguments.item.component.unknown')
      reader.expect('=')
      if (component === 'damage') damage = reader.bareNumber('int', 0)
      else if (component === 'custom_name') customName = savedName(readQuoted(reader))
      else enchantments = readEnchantments(reader)
    })
  }
  return { name, count: 1, damage, enchantments, customName }
}

/** @param {Reader} reader */
function readEnchantments(reader) {
  const levels = levelsIn(readCompound(reader))
  const unknown = levels.find((entry) => !enchantmentsFrom([entry]))
  if (!unknown) return enchantmentsFrom(levels)
  const problem = `${unknown[0]} is no enchantment, or has no level`
  throw reader.error('arguments.item.component.malformed', 'minecraft:enchantments', problem)
}

/** @param {Reader} reader */
const readItem = (reader) => reader.argument(() => readItemParts(reader))

/** @param {Reader} reader @returns {(stack: Stack) => boolean} */
function readItemTest(reader) {
  return reader.argument(() => {
    if (reader.skip('*')) return () => true
    if (reader.skip('#')) {
      const pattern = readTagPattern(reader, 'arguments.item.tag.unknown')
      return (/** @type {Stack} */ stack) => pattern.test(stack.name)
    }
    const { name, damage, enchantments } = readItemParts(reader)
    return (/** @type {Stack} */ stack) =>
      stack.name === name &&
      (damage === undefined || damage === (stack.damage ?? 0)) &&
      (!enchantments || JSON.stringify(enchantments) === JSON.stringify(stack.enchantments))
  })
}

/**
 * An id out of one of the game's registries.
 * @param {Reader} reader @param {string} registry @param {(name: string) => boolean} exists
 */
function readResource(reader, registry, exists) {
  return reader.argument(() => {
    const name = reader.id()
    if (exists(name)) return name
    throw reader.error('argument.resource.not_found', `minecraft:${name}`, `minecraft:${registry}`)
  })
}

module.exports = {
  readCoordinate,
  readPoint,
  readCell,
  readLoadedCell,
  readRegion,
  readBlock,
  readBlockTest,
  readItem,
  readItemTest,
  readResource,
}
