// The forms that stop bots and experiments.
import { callApi, messageOf } from './api.js'
import { field, openForm } from './dialogs.js'
import { h, patch } from './dom.js'
import { isMoving } from './experiments-view.js'
import { counted, dollars } from './format.js'

const KEPT = 'Its finished trials are kept, and running its file again resumes.'

/** @param {string} name empty for every bot */
export function stopForm(name) {
  const warning = `This ends the goal and the running job of ${name || 'every bot'}, and clears the queue. The fleet stays up, and its schedules go on.`
  const offers = h('div', 'offers')
  // The form does not wait for this: stopping the bots may be urgent.
  if (!name) offerExperiments(offers)
  openForm(name ? `Stop ${name}?` : 'Stop everything?', [h('p', {}, warning), offers], {
    label: 'Stop',
    kind: 'danger solid',
    async send() {
      const chosen = [...offers.querySelectorAll('input')].filter((box) => box.checked)
      const ended = chosen.map((box) => box.value)
      /** @type {Api.Stopped} */
      const { cancelled, experiments } = await callApi('stop', name ? { bots: [name] } : {})
      await Promise.all(ended.map(cancelExperiment))
      const running = name ? [] : experiments.filter((one) => !ended.includes(one))
      return [
        `Stopped ${name || 'every bot'}, and cancelled ${counted(cancelled.length, 'job')}.`,
        ...ended.map((one) => `Cancelled the experiment ${one}.`),
        ...running.map((one) => `The experiment ${one} is still running.`),
      ].join(' ')
    },
  })
}

/** @param {string} name */
export function cancelExperimentForm(name) {
  openForm(`Cancel ${name}?`, [h('p', {}, `Running trials are not scored. ${KEPT}`)], {
    label: 'Cancel the experiment',
    kind: 'danger solid',
    async send() {
      const { state } = await cancelExperiment(name)
      return state === 'finished' ? `${name} had already finished.` : `Cancelled ${name}.`
    },
  })
}

/** @param {string} name */
function cancelExperiment(name) {
  return callApi(`experiments/${encodeURIComponent(name)}/cancel`, {})
}

/** @param {HTMLElement} holder */
async function offerExperiments(holder) {
  /** @type {Partial<Api.ExperimentList>} */
  const { experiments = [], problem } = await callApi('experiments').catch((error) => ({
    problem: messageOf(error),
  }))
  const boxes = experiments.filter(isMoving).map(({ name, done, total, cost }) => {
    const facts = `${done} of ${total} trials, ${dollars(cost)} so far. ${KEPT}`
    const box = h('input', { type: 'checkbox', value: name })
    return field(`Also cancel the experiment ${name}`, box, facts)
  })
  const words = 'Experiments have their own bots. They keep running and spending until cancelled.'
  patch(
    holder,
    problem && h('p', {}, `Experiments may be running, but cannot be read. ${problem}`),
    boxes.length > 0 && [h('p', {}, words), ...boxes],
  )
}
