/**
 * @param {string} path
 * @param {unknown} exports what `require(path)` gives from now on
 */
function replace(path, exports) {
  const id = require.resolve(path)
  require.cache[id] = /** @type {any} */ ({ id, filename: id, loaded: true, exports })
}

module.exports = { replace }
