/** @import { Generator, Settings } from '../types' */
const { flat } = require('./flat')
const { hills } = require('./hills')

/** @type {Record<string, (seed: number) => Generator>} */
const GENERATORS = { flat, hills }

/** @param {Settings} settings @returns {Generator} */
function generatorFor({ generator, seed, save }) {
  return save ? require('../anvil').openSave(save) : GENERATORS[generator](seed)
}

module.exports = { GENERATORS, generatorFor }
