/** @param {string} level @param {string} message */
function write(level, message) {
  process.stderr.write(`${new Date().toISOString()} ${level} ${message}\n`)
}

/** @param {string} message */
const info = (message) => write('INFO', message)

/** @param {string} message */
const warning = (message) => write('WARNING', message)

/**
 * Reports a fault of the world itself, never a client's bad input.
 * @param {string} doing @param {unknown} error
 */
function fault(doing, error) {
  write('ERROR', `${doing}: ${error instanceof Error ? error.stack : error}`)
}

/**
 * Runs `work` so that a fault in it is logged and the rest of the world goes on.
 * @param {string} doing @param {() => void} work
 * @returns {boolean} whether it finished
 */
function guarded(doing, work) {
  try {
    work()
    return true
  } catch (error) {
    fault(doing, error)
    return false
  }
}

/** A reason not to start that the user can fix: one line, and an exit status. */
class StartError extends Error {
  /** @param {string} message */
  constructor(message, status = 2) {
    super(message)
    this.status = status
  }
}

module.exports = { info, warning, fault, guarded, StartError }
