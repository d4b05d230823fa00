// What each `data-command` does with its `data-subject`.
import { actionForm } from './action-form.js'
import { callApi } from './api.js'
import { buildForm, removeBlueprintForm, showBlueprint, uploadForm } from './blueprint-forms.js'
import { toast } from './dialogs.js'
import { goalForm } from './goal-form.js'
import { knownTargets, pick } from './map-targets.js'
import { taskOf } from './results.js'
import { cancelExperimentForm, stopForm } from './stop-forms.js'
import { showCall, showLog } from './viewers.js'

/** @type {Record<string, (subject: string) => Promise<void> | void>} */
export const commands = {
  act: (bot) => actionForm(bot),
  actHere: (action) => actionForm('', { action }),
  build: buildForm,
  uploadBlueprint: uploadForm,
  showBlueprint,
  removeBlueprint: removeBlueprintForm,
  schedule: () => actionForm('', { action: 'stock_chest', isSchedule: true }),
  goal: goalForm,
  stop: stopForm,
  cancelExperiment: cancelExperimentForm,
  call: showCall,
  log: showLog,

  async cancel(id) {
    /** @type {Api.Result} */
    const result = await callApi(`jobs/${id}/cancel`, {})
    const hadEnded = result.status !== 'cancelled' && result.status !== 'running'
    const job = `${result.bot}’s ${taskOf(result)}`
    toast(hadEnded ? `${job} had already ended.` : `Cancelled ${job}.`)
  },

  async retry(id) {
    /** @type {{jobs: Api.Result[]}} */
    const { jobs } = await callApi('jobs/retry', { ids: [id] })
    toast(`Queued ${jobs[0].bot}’s ${taskOf(jobs[0])} again.`)
  },

  async removeSchedule(id) {
    await callApi(`schedules/${id}/remove`, {})
    toast('Removed the schedule. Jobs that it has queued go on.')
  },

  pick(key) {
    const target = knownTargets().find((one) => one.key === key)
    pick(target, true)
  },
}
