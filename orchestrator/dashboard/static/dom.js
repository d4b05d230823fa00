// Builds and updates elements. Strings only ever become text nodes and attribute values.

/** @typedef {Node | string | number | false | null | undefined} Child */

/** Attributes that the user's doings set, and that no update knows of. */
const USERS_STATE = ['open', 'aria-busy', 'tabindex']

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Record<string, any>} [attributes] a string is the class; `style` is an object
 * @param {...(Child | Child[])} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag)
  const { style = {}, ...others } =
    typeof attributes === 'string' ? /** @type {any} */ ({ class: attributes }) : attributes
  for (const [name, value] of Object.entries(others)) {
    if (value === true) element.setAttribute(name, '')
    else if (value || value === 0) element.setAttribute(name, String(value))
  }
  for (const [name, value] of Object.entries(style)) element.style.setProperty(name, String(value))
  element.append(...nodesOf(children))
  return element
}

/** @param {(Child | Child[])[]} children */
function nodesOf(children) {
  return children
    .flat()
    .filter((child) => child || child === 0)
    .map((child) => (child instanceof Node ? child : new Text(String(child))))
}

/**
 * Makes an element hold these children, and touches only what differs, so that focus, selection
 * and a click in progress survive. Listeners are not carried over: use `data-command`.
 * @param {Element} parent
 * @param {...(Child | Child[])} children
 */
export function patch(parent, ...children) {
  const wanted = nodesOf(children)
  const subjects = new Set(wanted.map(subjectOf))
  // Rows that have a subject keep their elements when others come and go above them.
  for (const child of [...parent.children]) {
    if (subjectOf(child) && !subjects.has(subjectOf(child))) child.remove()
  }
  const present = new Set([...parent.children].map(subjectOf))
  for (const [index, next] of wanted.entries()) {
    const now = parent.childNodes[index]
    if (!now) parent.append(next)
    else if (subjectOf(next) && !present.has(subjectOf(next))) now.before(next)
    else if (now.isEqualNode(next)) continue
    else if (now instanceof HTMLElement && next instanceof HTMLElement && isSame(now, next)) {
      copyAttributes(now, next)
      patch(now, [...next.childNodes])
    } else now.replaceWith(next)
  }
  while (parent.childNodes.length > wanted.length) parent.lastChild?.remove()
}

/** @param {Node} node */
function subjectOf(node) {
  return node instanceof HTMLElement ? node.dataset.subject : undefined
}

/**
 * A button is never reused for another job: a click that had begun would cancel the wrong one.
 * @param {HTMLElement} now
 * @param {HTMLElement} next
 */
function isSame(now, next) {
  return now.tagName === next.tagName && now.dataset.subject === next.dataset.subject
}

/**
 * @param {HTMLElement} now
 * @param {HTMLElement} next
 */
function copyAttributes(now, next) {
  for (const name of now.getAttributeNames()) {
    if (!next.hasAttribute(name) && !USERS_STATE.includes(name)) now.removeAttribute(name)
  }
  for (const { name, value } of next.attributes) {
    // The content security policy allows styles through the object alone.
    if (name === 'style') now.style.cssText = value
    else if (now.getAttribute(name) !== value) now.setAttribute(name, value)
  }
}

/**
 * Runs an update. If that removes the focused control, the focus goes to the row that is now in
 * its place. Never to another button: a second Enter would then cancel the next job.
 * @param {() => void} update
 */
export function keepingFocus(update) {
  const focused = document.activeElement
  const path = []
  for (let at = focused; at?.parentElement; at = at.parentElement) {
    path.push({ parent: at.parentElement, index: [...at.parentElement.children].indexOf(at) })
  }
  update()
  if (!focused || focused.checkVisibility()) return
  const { parent, index = 0 } = path.find((step) => step.parent.checkVisibility()) ?? {}
  const inItsPlace = parent?.children[index] ?? parent?.lastElementChild ?? parent
  const row = inItsPlace?.closest('li, tr, section, main')
  if (!(row instanceof HTMLElement)) return
  row.tabIndex = -1
  row.focus({ preventScroll: true })
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id))
}
