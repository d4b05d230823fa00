/** @import { Generator } from '../types' */
const { flat } = require('./flat')
const { hills } = require('./hills')

/** @type {Record<string, (seed: number) => Generator>} */
const GENERATORS = { flat, hills }

module.exports = { GENERATORS }
