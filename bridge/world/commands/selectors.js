const { data } = require('../data/registry')
const { translate } = require('../data/text')
const { Living } = require('../entities/living')
const { Player } = require('../entities/player')
const { overlaps } = require('../geometry')
const { entityTag } = require('./nbt-views')
const { random } = require('../data/chance')
const { failure } = require('./reader')
const { contains, readCompound, readQuoted } = require('./snbt')

/**
 * @typedef {object} Selector
 * @property {string} kind the letter after `@`, or `name`
 * @property {((entity: Entity) => boolean)[]} tests
 * @property {Record<string, number>} numbers x, y, z, dx, dy, dz and limit, where given
 * @property {number[]} distance least and most
 * @property {string} sort
 * @property {boolean} playersOnly
 */

/** @param {Reader} reader @param {string} option @param {Selector} selector @param {boolean} negated @returns {(entity: Entity) => boolean} */
function readTest(reader, option, selector, negated) {
  if (option === 'nbt') {
    const pattern = readCompound(reader)
    return (entity) => contains(entityTag(entity), pattern)
  }
  const value = option === 'type' ? reader.id() : (readQuoted(reader) ?? reader.match(/^[\w.+-]*/))
  if (option === 'name') return (entity) => entity.name === value
  if (option === 'tag') return ({ tags }) => (value ? tags.includes(value) : tags.length === 0)
  if (option === 'gamemode')
    return (entity) => entity instanceof Player && entity.gameMode === value
  if (!Object.hasOwn(data.entitiesByName, value)) {
    throw reader.error('argument.entity.options.type.invalid', `minecraft:${value}`)
  }
  selector.playersOnly ||= value === 'player' && !negated
  return (entity) => entity.type === value
}

/** @param {Reader} reader @param {Selector} selector */
function readOption(reader, selector) {
  const option = reader.match(/^\w*/)
  if (!/^(d?[xyz]|limit|sort|distance|type|name|tag|gamemode|nbt)$/.test(option)) {
    throw reader.error('argument.entity.options.unknown', option)
  }
  reader.expect('=')
  if (/^d?[xyz]$/.test(option)) selector.numbers[option] = reader.bareNumber('double')
  else if (option === 'limit') selector.numbers.limit = reader.bareNumber('int', 1)
  else if (option === 'sort') {
    selector.sort = reader.match(/^(nearest|furthest|random|arbitrary)/)
    if (!selector.sort)
      throw reader.error('argument.entity.options.sort.irreversible', reader.match(/^\w*/))
  } else if (option === 'distance') {
    const [least, most = least] = reader.match(/^(\d*\.?\d+)?(\.\.(\d*\.?\d+)?)?/).split('..')
    if (!least && !most) throw reader.error('argument.range.empty')
    selector.distance = [Number(least), most ? Number(most) : Infinity]
  } else {
    const negated = reader.skip('!')
    const test = readTest(reader, option, selector, negated)
    selector.tests.push((entity) => test(entity) !== negated)
  }
}

/** @param {Reader} reader @returns {Selector} */
function readSelector(reader) {
  return reader.argument(() => {
    const kind = reader.skip('@') ? reader.match(/^./) : 'name'
    if (!/^([aenprs]|name)$/.test(kind))
      throw reader.error('argument.entity.selector.unknown', `@${kind}`)
    /** @type {Selector} */
    const selector = {
      kind,
      tests: [],
      numbers: { limit: kind === 'a' || kind === 'e' ? Infinity : 1 },
      distance: [0, Infinity],
      sort: { p: 'nearest', n: 'nearest', r: 'random' }[kind] ?? 'arbitrary',
      playersOnly: /^([apr]|name)$/.test(kind),
    }
    if (kind === 'name') {
      const name = (readQuoted(reader) ?? reader.match(/^\S*/)).toLowerCase()
      selector.tests.push((entity) => entity.name.toLowerCase() === name)
    } else if (reader.skip('[')) reader.entries(']', () => readOption(reader, selector))
    return selector
  })
}

/** @param {Selector} selector @param {Source} source @returns {Entity[]} */
function candidates({ kind }, { game, entity }) {
  if (kind === 's') return entity ? [entity] : []
  if (kind !== 'e' && kind !== 'n') return [...game.players]
  game.parking.wake()
  const all = [...game.entities.values()]
  return all.filter((one) => (!(one instanceof Living) || one.alive) && game.isLoaded(one.position))
}

/** @param {Selector} selector @param {Source} source */
function select(selector, source) {
  const { numbers, tests, sort } = selector
  const { x, y, z } = { ...source.position, ...numbers }
  const { dx, dy, dz } = numbers
  const origin = source.position.clone().set(x, y, z)
  const corner = origin.offset(dx ?? 0, dy ?? 0, dz ?? 0)
  const volume = [...origin.min(corner).toArray(), ...origin.max(corner).offset(1, 1, 1).toArray()]
  const [least, most] = selector.distance
  /** @type {Record<string, (distance: number) => number>} */
  const ranks = { nearest: (d) => d, furthest: (d) => -d, random, arbitrary: () => 0 }
  return candidates(selector, source)
    .filter((entity) => (dx ?? dy ?? dz) === undefined || overlaps(volume, entity.box()))
    .map((entity) => ({ entity, distance: entity.position.distanceTo(origin) }))
    .filter(({ distance }) => distance >= least && distance <= most)
    .filter(({ entity }) => tests.every((test) => test(entity)))
    .map(({ entity, distance }) => ({ entity, rank: ranks[sort](distance) }))
    .sort((a, b) => a.rank - b.rank)
    .slice(0, numbers.limit)
    .map(({ entity }) => entity)
}

/** At least one entity. @param {Reader} reader @param {Source} source */
function readEntities(reader, source, single = false) {
  const start = reader.at
  const selector = readSelector(reader)
  if (single && selector.numbers.limit > 1) {
    reader.at = start
    throw reader.error('argument.entity.toomany')
  }
  const found = select(selector, source)
  if (found.length === 0) throw failure('argument.entity.notfound.entity')
  return found
}

/** @param {Reader} reader @param {Source} source */
const readEntity = (reader, source) => readEntities(reader, source, true)[0]

/** At least one player. @param {Reader} reader @param {Source} source */
function readPlayers(reader, source) {
  const selector = readSelector(reader)
  if (!selector.playersOnly && selector.kind !== 's') throw reader.error('argument.player.entities')
  const found = select(selector, source).filter((entity) => entity instanceof Player)
  if (found.length === 0) throw failure('argument.entity.notfound.player')
  return found
}

/** The player who runs a command that names nobody. @param {Source} source */
function selfOf({ entity }) {
  if (!(entity instanceof Player)) throw failure('permissions.requires.player')
  return entity
}

/**
 * The game words most replies twice: with a name for one target, and a count for several.
 * @param {string} key @param {Entity[]} targets @param {(who: string | number) => (Text | number)[]} [values]
 */
function aboutTargets(key, targets, values = (who) => [who]) {
  if (targets.length === 1) return translate(`${key}.single`, ...values(targets[0].name))
  return translate(`${key}.multiple`, ...values(targets.length))
}

module.exports = {
  readSelector,
  select,
  readEntities,
  readEntity,
  readPlayers,
  selfOf,
  aboutTargets,
}
