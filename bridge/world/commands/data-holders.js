const { readLoadedCell } = require('./arguments')
const { blockTag, entityTag } = require('./nbt-views')
const { failure } = require('./reader')
const { readEntity } = require('./selectors')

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

module.exports = { readHolder }
