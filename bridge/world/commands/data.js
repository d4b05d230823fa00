const { translate } = require('../data/text')
const { readHolder } = require('./data-holders')
const { follow, readPath } = require('./nbt-paths')
const { failure } = require('./reader')
const { numberIn, print } = require('./snbt')

/** @type {Command} */
function data(reader, source) {
  reader.choice('get')
  const { kind, label, tag } = readHolder(reader, source)
  const { found, text } = follow(reader.more ? readPath(reader) : [], tag)
  const scale = reader.more ? reader.number() : null
  reader.end()
  if (found.length === 0) throw failure('arguments.nbtpath.nothing_found', text)
  if (found.length > 1) throw failure('commands.data.get.multiple')
  if (scale === null)
    return source.reply(translate(`commands.data.${kind}.query`, ...label, print(found[0])))
  const value = numberIn(found[0])
  if (value === undefined) throw failure('commands.data.get.invalid', text)
  source.reply(
    translate(
      `commands.data.${kind}.get`,
      text,
      ...label,
      scale.toFixed(2),
      Math.floor(value * scale),
    ),
  )
}

module.exports = { data }
