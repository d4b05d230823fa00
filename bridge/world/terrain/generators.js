const { flat } = require('./flat')
const { hills } = require('./hills')

/** @type {Record<string, (seed: number) => TerrainGenerator>} */
const GENERATORS = { flat, hills }

module.exports = { GENERATORS }
