/** @param {string} message */
function info(message) {
  process.stderr.write(`${new Date().toISOString()} INFO ${message}\n`)
}

/** @param {string} message */
function warning(message) {
  process.stderr.write(`${new Date().toISOString()} WARNING ${message}\n`)
}

/**
 * Reports a fault of the world itself, never a client's bad input.
 * @param {string} doing @param {unknown} error
 */
function fault(doing, error) {
  const detail = error instanceof Error ? error.stack : error
  process.stderr.write(`${new Date().toISOString()} ERROR ${doing}: ${detail}\n`)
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
  /** @param {string} message @param {number} status */
  constructor(message, status) {
    super(message)
    this.status = status
  }
}

module.exports = { info, warning, fault, guarded, StartError }
