const { contains, isCompound, readOptionalCompound, readQuoted } = require('./snbt')

/** @typedef {(tag: Tag) => Tag[]} Step */

/** @param {Reader} reader @returns {Step} */
function readStep(reader) {
  const filter = readOptionalCompound(reader)
  if (filter) return (tag) => (contains(tag, filter) ? [tag] : [])
  if (reader.skip('[')) {
    const wanted = readOptionalCompound(reader)
    const index = wanted ? '' : reader.match(/^-?\d+/)
    if (!reader.skip(']')) throw reader.error('parsing.expected', ']')
    return (tag) => {
      if (!Array.isArray(tag)) return []
      if (!index) return tag.filter((entry) => !wanted || contains(entry, wanted))
      const entry = tag.at(Number(index))
      return entry === undefined ? [] : [entry]
    }
  }
  const key = readQuoted(reader) ?? reader.match(/^[^ ."'[\]{}]*/)
  if (!key) throw reader.error('arguments.nbtpath.node.invalid')
  return (tag) => (isCompound(tag) && Object.hasOwn(tag, key) ? [tag[key]] : [])
}

/** A path such as `Inventory[{Slot: 0b}].id`, with its text up to each step. @param {Reader} reader */
function readPath(reader) {
  return reader.argument(() => {
    const start = reader.at
    const steps = []
    do {
      steps.push({ step: readStep(reader), text: reader.text.slice(start, reader.at) })
      reader.skip('.')
    } while (reader.peekWord())
    return steps
  })
}

/** @param {ReturnType<typeof readPath>} path @param {Tag} root @returns {{found: Tag[], text: string}} the text as far as it got */
function follow(path, root) {
  let result = { found: [root], text: '' }
  for (const { step, text } of path) {
    if (result.found.length > 0) result = { found: result.found.flatMap(step), text }
  }
  return result
}

module.exports = { readPath, follow }
