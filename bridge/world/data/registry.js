const VERSION = '1.21.4'
const data = require('minecraft-data')(VERSION)

/**
 * The names in one of the registries that clients are sent on joining. A name's index is its id.
 * @param {string} registry @returns {string[]}
 */
function namesIn(registry) {
  const { entries } = /** @type {any} */ (data.loginPacket).dimensionCodec[`minecraft:${registry}`]
  return entries.map((/** @type {{key: string}} */ entry) => entry.key.replace('minecraft:', ''))
}

module.exports = { VERSION, data, namesIn }
