const TIMEOUT_SECONDS = 20

/**
 * A GET, or with a body or a file a POST. What it throws has a message for the user.
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export async function callApi(path, body) {
  const isFile = body instanceof Blob
  const type = isFile ? 'application/octet-stream' : 'application/json'
  const post = { method: 'POST', headers: { 'Content-Type': type } }
  const signal = AbortSignal.timeout(TIMEOUT_SECONDS * 1000)
  const options = body
    ? { ...post, body: isFile ? body : JSON.stringify(body), signal }
    : { signal }
  const reply = await fetch(apiUrl(path), options).catch(() => undefined)
  const answer = await reply?.json().catch(() => undefined)
  if (!reply || (signal.aborted && !answer)) {
    const cause = signal.aborted ? `did not answer in ${TIMEOUT_SECONDS} s` : 'does not answer'
    const warning = body ? ' This may have been done all the same.' : ''
    throw new Error(`The dashboard ${cause}.${warning}`)
  }
  if (reply.ok && answer) return answer
  throw new Error(answer?.detail ?? `The dashboard failed (${reply.status}). See its log.`)
}

/**
 * Beside the page, so that a proxy may serve it under any path.
 * @param {string} path
 */
export function apiUrl(path) {
  // Not from `href`: fetch refuses an address that holds a password.
  return new URL(`api/${path}`, location.origin + location.pathname).href
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error)
}
