const { data } = require('./registry')

/** One of the game's own messages. @param {string} key @param {(Text | number)[]} values @returns {Text} */
function translate(key, ...values) {
  return { translate: key, with: values.map((v) => (typeof v === 'number' ? String(v) : v)) }
}

/** The English wording. @param {Text} text @returns {string} */
function plain(text) {
  if (typeof text === 'string') return text
  let next = 0
  const template = data.language[text.translate] ?? text.translate
  return template.replace(/%(?:(\d+)\$)?s/g, (_, n) => plain(text.with[n ? n - 1 : next++] ?? ''))
}

/** @param {Text} text @returns {object} */
function fields(text) {
  if (typeof text === 'string') return { text: { type: 'string', value: text } }
  const key = { translate: { type: 'string', value: text.translate } }
  if (text.with.length === 0) return key
  const values = { type: 'compound', value: text.with.map(fields) }
  return { ...key, with: { type: 'list', value: values } }
}

/** The form that packets carry. @param {Text} text */
const toNbt = (text) => ({ type: 'compound', value: fields(text) })

/**
 * The words of a name as it is saved: JSON up to 1.21.4, and plain or a compound later.
 * @param {any} saved
 * @returns {string | undefined}
 */
function savedName(saved) {
  if (typeof saved !== 'string') return saved?.text
  try {
    const parsed = JSON.parse(saved)
    return typeof parsed === 'string' ? parsed : parsed?.text
  } catch {
    return saved
  }
}

module.exports = { translate, plain, savedName, toNbt }
