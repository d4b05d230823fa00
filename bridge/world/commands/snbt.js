// NBT in its written form, as commands take and print it.

const { NumberTag } = require('./number-tag')

/** @param {string} suffix */
const maker = (suffix) => (/** @type {number | boolean} */ value) =>
  new NumberTag(Number(value), suffix)
const [byte, short, int, float, double] = ['b', 's', '', 'f', 'd'].map(maker)

/** @param {Tag | undefined} tag @returns {tag is Compound} */
const isCompound = (tag) =>
  typeof tag === 'object' && !Array.isArray(tag) && !(tag instanceof NumberTag)

/** @param {Tag | undefined} tag */
const numberIn = (tag) => (tag instanceof NumberTag ? tag.value : undefined)

/** @param {Tag} tag @returns {string} */
function print(tag) {
  if (typeof tag === 'string') return JSON.stringify(tag)
  if (Array.isArray(tag)) return `[${tag.map(print).join(', ')}]`
  if (!isCompound(tag)) return String(tag)
  const entries = Object.entries(tag).map(
    ([key, value]) => `${/^[\w.+-]+$/.test(key) ? key : print(key)}: ${print(value)}`,
  )
  return `{${entries.join(', ')}}`
}

/** @param {Reader} reader @returns {string | null} */
function readQuoted(reader) {
  const quoted = reader.match(/^"(\\.|[^"\\])*"|^'(\\.|[^'\\])*'/)
  return quoted ? quoted.slice(1, -1).replace(/\\(.)/g, '$1') : null
}

/** @param {Reader} reader @returns {Compound} */
function readCompound(reader) {
  /** @type {Compound} */
  const compound = Object.create(null)
  reader.expect('{')
  reader.entries('}', () => {
    const key = readQuoted(reader) ?? reader.match(/^[\w.+-]*/)
    if (!key) throw reader.error('argument.nbt.expected.key')
    reader.expect(':')
    compound[key] = readTag(reader)
  })
  return compound
}

/** @param {Reader} reader @returns {Tag} */
function readTag(reader) {
  if (reader.text[reader.at] === '{') return readCompound(reader)
  if (reader.match(/^\[([BIL];)?/)) {
    /** @type {Tag[]} */
    const list = []
    reader.entries(']', () => list.push(readTag(reader)))
    return list
  }
  const quoted = readQuoted(reader)
  if (quoted !== null) return quoted
  const word = reader.match(/^[\w.+-]*/)
  if (!word) throw reader.error('argument.nbt.expected.value')
  if (word === 'true' || word === 'false') return byte(word === 'true')
  const [, digits, suffix] =
    word.toLowerCase().match(/^([-+]?(?:\d+\.?\d*|\.\d+))([bslfd]?)$/) ?? []
  if (!digits) return word
  const width = suffix.replace('l', 'L') || (digits.includes('.') ? 'd' : '')
  return new NumberTag(Number(digits), width)
}

/** The compound at the cursor, if one starts there. @param {Reader} reader */
const readOptionalCompound = (reader) =>
  reader.text[reader.at] === '{' ? readCompound(reader) : null

/** Whether `tag` has at least what `pattern` has. @param {Tag | undefined} tag @param {Tag} pattern @returns {boolean} */
function contains(tag, pattern) {
  if (Array.isArray(pattern)) {
    if (!Array.isArray(tag)) return false
    if (pattern.length === 0) return tag.length === 0
    return pattern.every((wanted) => tag.some((entry) => contains(entry, wanted)))
  }
  if (!isCompound(pattern)) return tag !== undefined && print(tag) === print(pattern)
  return (
    isCompound(tag) && Object.entries(pattern).every(([key, wanted]) => contains(tag[key], wanted))
  )
}

module.exports = {
  byte,
  short,
  int,
  float,
  double,
  isCompound,
  numberIn,
  print,
  readQuoted,
  readCompound,
  readOptionalCompound,
  contains,
}
