// The first click of a double click changes the page, so the second may land on another job's
// Cancel, or on whatever lay under a dialog.

const REPEAT_MS = 700
const REPEAT_PIXELS = 24

export function ignoreDoubleClicks() {
  /** @type {{time: number, x: number, y: number, control: Element | null} | undefined} */
  let last
  /** @param {MouseEvent} event */
  function onClick(event) {
    const { detail, target, clientX: x, clientY: y } = event
    // A click without a count comes from the keyboard or from a script.
    if (!detail || !(target instanceof Element)) return
    const [time, control] = [performance.now(), target.closest('button, a')]
    // Browsers count a mouse's clicks, but not every browser counts taps.
    const isQuick = last && time - last.time < REPEAT_MS
    const isRepeat =
      last && (detail > 1 || isQuick) && Math.hypot(x - last.x, y - last.y) < REPEAT_PIXELS
    if (isRepeat && control && (control !== last?.control || control.matches('[data-command]'))) {
      event.preventDefault()
      event.stopPropagation()
    } else last = { time, x, y, control }
  }
  addEventListener('click', onClick, { capture: true })
  addEventListener('keydown', () => {
    last = undefined
  })
}
