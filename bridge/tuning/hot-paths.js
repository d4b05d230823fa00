// Two things that the libraries do at every tick or packet, and that cost more than the tick itself.
const Module = require('node:module')

// The physics asks for the game's data at every tick. Each `require` searches the disk for the
// package, and each call walks the list of all versions.
const dataOf = /** @type {any} */ (require('minecraft-data'))
const known = new Map()
/** @param {string | number} version @param {boolean} [preNetty] */
function rememberedDataOf(version, preNetty = false) {
  if (preNetty) return dataOf(version, preNetty)
  if (!known.has(version)) known.set(version, dataOf(version))
  return known.get(version)
}
Object.assign(rememberedDataOf, dataOf)
const load = Module.prototype.require
Module.prototype.require = function (/** @type {string} */ name) {
  return name === 'minecraft-data' ? rememberedDataOf : load.call(this, name)
}

// Every read from a socket ends with this being thrown and caught, so it takes no stack trace.
class PartialReadError {
  name = 'PartialReadError'
  partialReadError = true

  /** @param {string} message */
  constructor(message) {
    this.message = message
  }

  get stack() {
    return String(this)
  }
}
Object.setPrototypeOf(PartialReadError.prototype, Error.prototype)
Object.assign(require(require.resolve('protodef/src/utils')), { PartialReadError })
