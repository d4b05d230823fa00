// The history of the fleet's jobs, the latest first. The server filters; the page holds one page.
import { callApi, messageOf } from './api.js'
import { openForm } from './dialogs.js'
import { h, keepingFocus, patch } from './dom.js'
import { counted, duration, formatTime, joinFacts } from './format.js'
import { live } from './live.js'
import { dataOf, explanationOf, taskOf } from './results.js'
import { badge, botLink, button, commandButton, panel } from './widgets.js'

const PAGE = 50
/** A busy fleet ends jobs all the time, and rows that never rest cannot be read. */
const REFRESH_MS = 2000
const STATUSES = {
  '': 'Any status',
  'failed,partial,timed_out,interrupted': 'Went wrong',
  succeeded: 'Succeeded',
  cancelled: 'Cancelled or skipped',
  'queued,running': 'Not ended',
}
const SPANS = { '': 'Any time', '1h': 'Last hour', '8h': 'Last 8 hours', '1d': 'Last day' }

export class JobsView {
  title = 'Jobs'
  #bot = h('select', { 'aria-label': 'Bot' })
  #status = h('select', { 'aria-label': 'Status' }, options(STATUSES))
  #since = h('select', { 'aria-label': 'Ended' }, options(SPANS))
  #list = h('ol', 'history')
  #note = h('p', { class: 'empty', role: 'status' })
  #newer = button('Newer', { hidden: true })
  #older = button('Older', { hidden: true })
  /** The `before` of each page up to the one shown. @type {string[]} */
  #pages = []
  #next = ''
  /** Counts the loads, so that a late answer to an earlier one is dropped. */
  #load = 0
  #loadedAt = -Infinity
  #isStale = true
  #activity = ''
  #names
  #panel

  /** @param {string} [name] the bot to start with */
  constructor(name = '') {
    this.#names = new Set(name ? [name] : [])
    this.#listBots()
    this.#bot.value = name
    const filters = h('div', 'filters', this.#bot, this.#status, this.#since)
    const retry = button('Retry the failed', { class: 'small' })
    const paging = h('div', 'buttons paging', this.#newer, this.#older)
    this.#panel = panel('Job history', [filters, this.#list, this.#note, paging], retry)
    this.element = h('div', 'jobs-view', h('h1', 'visually-hidden', 'Jobs'), this.#panel)
    filters.onchange = () => this.#turnTo([])
    this.#older.onclick = () => this.#turnTo([...this.#pages, this.#next])
    this.#newer.onclick = () => this.#turnTo(this.#pages.slice(0, -1))
    retry.onclick = () => retryForm(this.#bot.value, this.#since.value)
  }

  update() {
    const { bots, arrived, epoch, trouble } = live
    this.#listBots()
    const work = bots.map((bot) => [bot.queued, bot.job?.id, bot.job?.message])
    const activity = JSON.stringify([epoch, work])
    this.#isStale ||= activity !== this.#activity || arrived.some(({ kind }) => kind === 'result')
    this.#activity = activity
    const isDue = performance.now() - this.#loadedAt > REFRESH_MS
    if (this.#isStale && isDue && !trouble) this.#fetch()
  }

  /** A bot that has left stays in the list, since its jobs do. */
  #listBots() {
    for (const name of live.fleet?.bot_names ?? []) this.#names.add(name)
    const names = [...this.#names].map((name) => h('option', { value: name }, name))
    patch(this.#bot, options({ '': 'Every bot' }), names)
  }

  /** @param {string[]} pages */
  async #turnTo(pages) {
    this.#pages = pages
    this.#list.ariaBusy = 'true'
    await this.#fetch()
    this.#panel.scrollIntoView({ block: 'start' })
  }

  async #fetch() {
    const load = ++this.#load
    const filters = { bot: this.#bot.value, status: this.#status.value, since: this.#since.value }
    const given = Object.entries({ ...filters, before: this.#pages.at(-1) ?? '', limit: `${PAGE}` })
    this.#isStale = false
    // No refresh begins while this one is under way.
    this.#loadedAt = Infinity
    const query = new URLSearchParams(given.filter(([, value]) => value))
    const page = await callApi(`jobs?${query}`).catch(messageOf)
    if (load !== this.#load) return
    this.#loadedAt = performance.now()
    this.#list.ariaBusy = null
    const hasFailed = typeof page === 'string'
    /** @type {Api.Result[]} */
    const jobs = hasFailed ? [] : page.jobs
    const none = Object.values(filters).some(Boolean) ? 'No job matches.' : 'No job has been sent.'
    this.#isStale ||= hasFailed
    this.#next = page.before ?? ''
    keepingFocus(() => {
      patch(this.#list, jobs.map(row))
      patch(this.#note, hasFailed ? page : !jobs.length && none)
      this.#newer.hidden = !this.#pages.length
      this.#older.hidden = !this.#next
    })
  }
}

/** @param {number} seconds */
function took(seconds) {
  return `took ${seconds < 10 ? `${seconds.toFixed(1)} s` : duration(seconds)}`
}

/** @param {Record<string, string>} labels by value */
function options(labels) {
  return Object.entries(labels).map(([value, label]) => new Option(label, value))
}

/** @param {Api.Result} job */
function row(job) {
  const { job_id: id, started_at: started, finished_at: ended } = job
  const [task, time] = [taskOf(job), new Date(ended ?? job.submitted_at ?? 0)]
  const notes = [
    id,
    started && ended && took((Date.parse(ended) - Date.parse(started)) / 1000),
    job.retry_of && `retry of ${job.retry_of}`,
    job.retried_as && `retried as ${job.retried_as}`,
  ]
  const [label, command] = ended ? ['Retry', 'retry'] : ['Cancel', 'cancel']
  const [title, footer] = [h('code', {}, task), h('small', 'quiet', joinFacts(notes))]
  const control = commandButton(label, command, id, 'small', `${label} ${task}`)
  return h(
    'li',
    { 'data-subject': id },
    h('time', { class: 'quiet', datetime: time.toISOString() }, formatTime(time)),
    botLink(job.bot, -1),
    badge(job.status),
    h('div', 'words', title, explanationOf(job), dataOf(job), footer),
    // With a subject of its own, Retry is a new button, and does not inherit Cancel's focus.
    h('div', { 'data-subject': command }, control),
  )
}

/**
 * @param {string} bot
 * @param {string} since
 */
function retryForm(bot, since) {
  const span = since && ` in the ${Object(SPANS)[since].toLowerCase()}`
  const words = `This retries every job of ${bot || 'every bot'} that failed${span}, or was skipped because of a failure. No job is retried twice.`
  openForm('Retry the failed jobs?', [h('p', {}, words)], {
    label: 'Retry',
    async send() {
      const which = { failed: true, bot: bot || null, since: since || null }
      const { jobs } = await callApi('jobs/retry', which)
      if (!jobs.length) return 'There was nothing to retry.'
      return `Queued ${counted(jobs.length, 'job')} again.`
    },
  })
}
