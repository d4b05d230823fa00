// What each `data-command` does with its `data-subject`.
import { actionForm } from './action-form.js'
import { ask } from './api.js'
import { toast } from './dialogs.js'
import { goalForm } from './goal-form.js'
import { showCall, showLog } from './readers.js'
import { taskOf } from './results.js'
import { pick, spotsOf } from './spots.js'
import { cancelExperimentForm, stopForm } from './stop-forms.js'

/**
 * @import {Live} from './live.js'
 * @import {Result} from './types.js'
 * @typedef {(live: Live, subject: string) => Promise<void> | void} Command
 */

/** @type {Record<string, Command>} */
export const commands = {
  act: actionForm,
  goal: goalForm,
  stop: stopForm,
  cancelExperiment: cancelExperimentForm,
  call: showCall,
  log: showLog,

  async cancel(_, id) {
    /** @type {Result} */
    const result = await ask(`jobs/${id}/cancel`, {})
    const hadEnded = result.status !== 'cancelled' && result.status !== 'running'
    const job = `${result.bot}’s ${taskOf(result)}`
    toast(hadEnded ? `${job} had already ended.` : `Cancelled ${job}.`)
  },

  async retry(_, id) {
    /** @type {{jobs: Result[]}} */
    const { jobs } = await ask('jobs/retry', { ids: [id] })
    toast(`Queued ${jobs[0].bot}’s ${taskOf(jobs[0])} again.`)
  },

  pick(live, key) {
    const spot = spotsOf(live).find((one) => one.key === key)
    pick(spot, true)
  },
}
