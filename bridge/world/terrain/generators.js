const { flat } = require('./flat')
const { hills } = require('./hills')
const { wilds } = require('./wilds')

/** @type {Record<string, (seed: number) => TerrainGenerator>} */
const GENERATORS = { flat, hills, wilds }

module.exports = { GENERATORS }
