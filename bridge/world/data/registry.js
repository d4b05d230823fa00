const VERSION = '1.21.4'
const data = require('minecraft-data')(VERSION)
const STATE_COUNT = data.blocksArray[data.blocksArray.length - 1].maxStateId + 1
const COLOURS = data.itemsArray.flatMap(({ name }) => name.match(/^(.*)_dye$/)?.[1] ?? [])
/** What clients are sent on joining. @type {Record<string, {entries: {key: string}[]}>} */
const REGISTRIES = /** @type {any} */ (data.loginPacket).dimensionCodec

/** minecraft-data's list of the biomes that clients are sent lacks the pale garden. */
function addPaleGarden() {
  const biomes = REGISTRIES['minecraft:worldgen/biome'].entries
  const key = 'minecraft:pale_garden'
  if (biomes.some((biome) => biome.key === key)) return
  biomes.push({ ...biomes.find((biome) => biome.key === 'minecraft:dark_forest'), key })
  biomes.sort((a, b) => (a.key < b.key ? -1 : 1))
}
addPaleGarden()

/** The names in one of the registries. A name's index is its id. @param {string} registry */
const namesIn = (registry) =>
  REGISTRIES[`minecraft:${registry}`].entries.map(({ key }) => key.replace('minecraft:', ''))

module.exports = { COLOURS, REGISTRIES, STATE_COUNT, VERSION, data, namesIn }
