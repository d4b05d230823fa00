const { StartError } = require('../log')

/**
 * Waits for a server that has been told to listen.
 * @param {import('node:net').Server} server @param {string} purpose @param {string} host @param {number} port
 * @returns {Promise<number>} the port it got
 */
function listening(server, purpose, host, port) {
  return new Promise((resolve, reject) => {
    server.once('listening', () => {
      resolve(/** @type {import('node:net').AddressInfo} */ (server.address()).port)
    })
    server.once('error', (/** @type {NodeJS.ErrnoException} */ error) => {
      const why = error.code === 'EADDRINUSE' ? 'the port is already in use' : error.message
      reject(new StartError(`Cannot listen for ${purpose} on ${host}:${port}: ${why}.`, 1))
    })
  })
}

module.exports = { listening }
