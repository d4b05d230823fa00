// Dialogs and toasts. The browser's own <dialog> traps the focus and gives it back.
import { messageOf } from './api.js'
import { byId, h, patch } from './dom.js'
import { button } from './widgets.js'

/** @import {Child} from './dom.js' */

const TOAST_MS = 5000

/**
 * @param {string} title
 * @param {Node} body
 * @param {string} [kind]
 */
export function openDialog(title, body, kind) {
  const close = button('×', { class: 'close', 'aria-label': 'Close' })
  // The close button comes last, so that the focus starts in the body.
  const dialog = h('dialog', { class: kind, 'aria-label': title }, h('h2', {}, title), body, close)
  close.onclick = () => dialog.close()
  dialog.onclose = () => dialog.remove()
  document.body.append(dialog)
  dialog.showModal()
  return dialog
}

/** A dialog belongs to the view that opened it. */
export function closeDialogs() {
  for (const dialog of document.querySelectorAll('dialog')) dialog.close()
}

/**
 * The form stays open, with all that was typed, when `send` throws.
 * @param {string} title
 * @param {Child[]} fields
 * @param {{label: string, kind?: string, send: () => Promise<string>}} submit returns a notice
 */
export function openForm(title, fields, { label, kind = 'primary', send }) {
  const problem = h('p', { class: 'problem', role: 'alert' })
  const [back, go] = [button('Back'), h('button', kind, label)]
  const form = h('form', {}, fields, problem, h('div', 'buttons', back, go))
  const dialog = openDialog(title, form)
  back.onclick = () => dialog.close()
  form.oninput = () => patch(problem)
  form.onsubmit = async (event) => {
    event.preventDefault()
    if (form.ariaBusy) return
    form.ariaBusy = 'true'
    // Not `disabled`, which would take the focus from the button.
    go.ariaDisabled = 'true'
    patch(go, 'Sending…')
    patch(problem)
    try {
      toast(await send())
      dialog.close()
    } catch (error) {
      if (dialog.open) patch(problem, messageOf(error))
      else toast(messageOf(error), 'bad')
      problem.scrollIntoView({ block: 'nearest' })
    }
    form.ariaBusy = go.ariaDisabled = null
    patch(go, label)
  }
}

let fieldCount = 0

/**
 * @param {string} label
 * @param {HTMLElement} control
 * @param {string} [help]
 */
export function field(label, control, help) {
  control.id = `field-${++fieldCount}`
  const note = help && h('small', { class: 'quiet', id: `${control.id}-help` }, help)
  if (note) control.setAttribute('aria-describedby', note.id)
  const caption = h('label', { for: control.id }, label)
  const isBox = control.getAttribute('type') === 'checkbox'
  if (isBox) return h('div', 'field box', control, caption, note)
  return h('div', 'field', caption, control, note)
}

/**
 * @param {string} words
 * @param {string} [kind]
 */
export function toast(words, kind = '') {
  const notice = h('p', `toast ${kind}`, words)
  byId('toasts').append(notice)
  setTimeout(() => notice.remove(), TOAST_MS)
}
