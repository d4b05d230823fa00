const { translate } = require('../data/text')

/** A command that was refused or did nothing. Its lines are the reply. */
class CommandError extends Error {
  /** @param {Text[]} lines */
  constructor(...lines) {
    super('command failed')
    this.lines = lines
  }
}

/** @param {string} key @param {(Text | number)[]} values */
const failure = (key, ...values) => new CommandError(translate(key, ...values))

/** A number as Java prints a float or a double. @param {number} value */
const decimal = (value) => (Number.isInteger(value) ? value.toFixed(1) : String(value))

/** A cursor over one command line. */
class Reader {
  at = 0

  /** @param {string} text */
  constructor(text) {
    this.text = text
  }

  get more() {
    return this.at < this.text.length
  }

  /** A syntax error that points at the cursor. @param {string} key @param {(Text | number)[]} values */
  error(key, ...values) {
    const shown = `${this.at > 10 ? '...' : ''}${this.text.slice(Math.max(0, this.at - 10))}`
    return new CommandError(translate(key, ...values), `${shown}<--[HERE]`)
  }

  /** Takes what a pattern matches at the cursor, which may be nothing. @param {RegExp} pattern anchored with ^ */
  match(pattern) {
    const found = this.text.slice(this.at).match(pattern)?.[0] ?? ''
    this.at += found.length
    return found
  }

  /** Takes a symbol if it is next. @param {string} symbol */
  skip(symbol) {
    const found = this.text.startsWith(symbol, this.at)
    if (found) this.at += symbol.length
    return found
  }

  /** @param {string} symbol */
  expect(symbol) {
    this.match(/^ */)
    if (!this.skip(symbol)) throw this.error('parsing.expected', symbol)
    this.match(/^ */)
  }

  /** Reads entries parted by commas, up to and over `close`. @param {string} close @param {() => void} readEntry */
  entries(close, readEntry) {
    this.match(/^ */)
    while (this.more && this.text[this.at] !== close) {
      readEntry()
      if (!this.match(/^ *, */)) break
    }
    this.match(/^ */)
    if (!this.skip(close)) throw this.error('parsing.expected', close)
  }

  /** Reads one argument and the space after it. @template T @param {() => T} read */
  argument(read) {
    if (!this.more) throw this.error('command.unknown.command')
    const value = read()
    if (this.more && !this.skip(' ')) throw this.error('command.expected.separator')
    return value
  }

  peekWord() {
    return this.text.slice(this.at).split(' ', 1)[0]
  }

  word() {
    return this.argument(() => this.match(/^\S*/))
  }

  /** Takes a word if it is next. @param {string} word */
  accept(word) {
    return this.peekWord() === word && Boolean(this.word())
  }

  /** @param {string[]} words */
  choice(...words) {
    if (this.more && !words.includes(this.peekWord())) throw this.error('command.unknown.argument')
    return this.word()
  }

  rest() {
    return this.argument(() => this.match(/^.*/s))
  }

  /** An id without the game's namespace. */
  id() {
    return this.match(/^[a-z0-9_:./-]*/).replace(/^minecraft:/, '')
  }

  /** A number with nothing after it taken. @param {'int' | 'double' | 'float'} kind */
  bareNumber(kind, least = -(2 ** 31), most = 2 ** 31 - 1) {
    const start = this.at
    const text = this.match(/^[-\d.]*/)
    const value = Number(text)
    const valid = kind === 'int' ? /^-?\d+$/.test(text) : text !== '' && Number.isFinite(value)
    if (valid && value >= least && value <= most) return value
    this.at = start
    if (!valid)
      throw text
        ? this.error(`parsing.${kind}.invalid`, text)
        : this.error(`parsing.${kind}.expected`)
    const [side, bound] = value < least ? ['low', least] : ['big', most]
    throw this.error(`argument.${kind === 'int' ? 'integer' : kind}.${side}`, bound, text)
  }

  /** @param {number} [least] @param {number} [most] */
  integer(least, most) {
    return this.argument(() => this.bareNumber('int', least, most))
  }

  /** @param {number} [least] @param {number} [most] */
  number(least, most) {
    return this.argument(() => this.bareNumber('float', least, most))
  }

  boolean() {
    const word = this.peekWord()
    if (this.more && word !== 'true' && word !== 'false')
      throw this.error('parsing.bool.invalid', word)
    return this.word() === 'true'
  }

  /** Call before acting, so that a command with words left over does nothing. */
  end() {
    if (this.more) throw this.error('command.unknown.argument')
  }
}

exports.Reader = Reader
exports.CommandError = CommandError
exports.failure = failure
exports.decimal = decimal
