/** @import { Generator } from '../types' */

/** @type {Record<string, (seed: number) => Generator>} */
const GENERATORS = { flat: require('./flat').flat }

module.exports = { GENERATORS }
