const { decimal } = require('./reader')

/** A number in NBT, which remembers its width. */
class NumberTag {
  /** @param {number} value @param {string} suffix b, s, L, f, d, or nothing for an int */
  constructor(value, suffix) {
    this.value = value
    this.suffix = suffix
  }

  toString() {
    if (this.suffix === 'd') return `${decimal(this.value)}d`
    if (this.suffix !== 'f') return `${this.value}${this.suffix}`
    // The fewest digits that still name the same 32-bit float.
    const float = Math.fround(this.value)
    let digits = 1
    while (digits < 9 && Math.fround(Number(float.toPrecision(digits))) !== float) digits++
    return `${decimal(Number(float.toPrecision(digits)))}f`
  }
}

exports.NumberTag = NumberTag
