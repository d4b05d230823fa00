const { translate } = require('../data/text')
const { readLoadedCell } = require('./arguments')
const { follow, readPath } = require('./nbt-paths')
const { blockTag, entityTag } = require('./nbt-views')
const { failure } = require('./reader')
const { readEntity } = require('./selectors')
const { numberIn, print } = require('./snbt')

/** Reads `entity TARGET` or `block X Y Z`. @param {Reader} reader @param {Source} source */
function readHolder(reader, source) {
  const kind = reader.choice('entity', 'block')
  if (kind === 'entity') {
    const entity = readEntity(reader, source)
    return { kind, label: [entity.name], tag: entityTag(entity) }
  }
  const cell = readLoadedCell(reader, source)
  const tag = blockTag(source.game, cell)
  if (!tag) throw failure('commands.data.block.invalid')
  return { kind, label: cell.toArray().map(String), tag }
}

/** @type {Command} */
function data(reader, source) {
  reader.choice('get')
  const { kind, label, tag } = readHolder(reader, source)
  const { found, text } = follow(reader.more ? readPath(reader) : [], tag)
  const scale = reader.more ? reader.number() : null
  reader.end()
  if (found.length === 0) throw failure('arguments.nbtpath.nothing_found', text)
  if (found.length > 1) throw failure('commands.data.get.multiple')
  if (scale === null) return translate(`commands.data.${kind}.query`, ...label, print(found[0]))
  const value = numberIn(found[0])
  if (value === undefined) throw failure('commands.data.get.invalid', text)
  const scaled = Math.floor(value * scale)
  return translate(`commands.data.${kind}.get`, text, ...label, scale.toFixed(2), scaled)
}

module.exports = { data, readHolder }
