// What the crew works with: its building sites, blueprints, storeroom and schedules.
import { callApi } from './api.js'
import { BlockPicture } from './block-picture.js'
import { h, keepingFocus, patch } from './dom.js'
import { ago, coordinates, counted, joinFacts } from './format.js'
import { live } from './live.js'
import { Storeroom } from './storeroom.js'
import { badge, bar, commandButton, emptyNote, panel } from './widgets.js'

const REFRESH_MS = 1000

export class CrewView {
  title = 'Crew'
  #builds = h('div', 'builds')
  #blueprints = h('div')
  #schedules = h('div')
  #storeroom = new Storeroom()
  /** @type {Map<string, {element: HTMLElement, facts: HTMLElement, picture: BlockPicture}>} */
  #sites = new Map()
  #nextAt = 0
  element = h(
    'div',
    'crew-view',
    h('h1', 'visually-hidden', 'Crew'),
    panel('Builds', this.#builds),
    panel(
      'Blueprints',
      this.#blueprints,
      commandButton('Upload a blueprint', 'uploadBlueprint', '', 'small'),
    ),
    this.#storeroom.element,
    panel('Schedules', this.#schedules, commandButton('Add a schedule', 'schedule', '', 'small')),
  )

  async update() {
    if (Date.now() < this.#nextAt) return
    this.#nextAt = Infinity
    const paths = ['builds', 'blueprints', 'storage', 'schedules']
    // The top bar says so if the fleet is lost, and the next round tries again.
    const answers = await Promise.all(paths.map((path) => callApi(path))).catch(() => undefined)
    this.#nextAt = Date.now() + REFRESH_MS
    if (!answers) return
    const [builds, blueprints, storage, schedules] = answers
    keepingFocus(() => {
      this.#showBuilds(builds)
      this.#storeroom.show(storage)
      patch(
        this.#blueprints,
        listOr(blueprints.map(blueprintRow), 'Upload one, and bots can build it.'),
      )
      patch(
        this.#schedules,
        listOr(schedules.map(scheduleRow), 'A schedule sends an action again and again.'),
      )
    })
  }

  /** @param {Api.BuildProgress[]} builds */
  #showBuilds(builds) {
    const figures = builds
      .toSorted(
        (a, b) => Number(!a.remaining) - Number(!b.remaining) || a.site.localeCompare(b.site),
      )
      .map(({ site, position, total, remaining, bots, seen_at, picture }) => {
        const shown = this.#sites.get(site) ?? newFigure()
        this.#sites.set(site, shown)
        shown.picture.show(picture)
        const facts = [
          `${total - remaining} of ${total} blocks`,
          bots.join(', '),
          ago(seen_at, live.now),
        ]
        patch(
          shown.facts,
          h('b', {}, `${picture.name} at ${coordinates(position)}`),
          h('div', 'quiet', joinFacts(facts)),
          bar(picture.name, total ? 1 - remaining / total : 1),
        )
        return shown.element
      })
    // Not by `patch`, which would copy a canvas without its picture.
    const isSame = figures.length && figures.every((one, at) => this.#builds.children[at] === one)
    if (!figures.length) patch(this.#builds, emptyNote('A building is shown here as it rises.'))
    else if (!isSame) this.#builds.replaceChildren(...figures)
  }
}

function newFigure() {
  const [picture, facts] = [new BlockPicture(), h('figcaption')]
  return { picture, facts, element: h('figure', {}, picture.element, facts) }
}

/**
 * @param {HTMLElement[]} rows
 * @param {string} note
 */
function listOr(rows, note) {
  return rows.length ? h('ul', 'places', rows) : emptyNote(note)
}

/** @param {Api.BlueprintSummary} blueprint */
function blueprintRow({ name, size, blocks }) {
  const facts = h('div', 'quiet', joinFacts([size.join(' x '), counted(blocks, 'block')]))
  const buttons = [
    commandButton('Show', 'showBlueprint', name, 'small', `Show ${name}`),
    commandButton('Build', 'build', name, 'small', `Build ${name}`),
    commandButton('Remove', 'removeBlueprint', name, 'small', `Remove ${name}`),
  ]
  return h('li', { 'data-subject': name }, h('div', {}, name, facts), h('div', 'buttons', buttons))
}

/** @param {Api.ScheduleView} schedule */
function scheduleRow({ id, bots, action, every, cron, runs, skipped, problem, ...schedule }) {
  const { action_type, ...parameters } = action
  const facts = [
    bots.join(', '),
    every ? `every ${every}` : `cron ${cron}`,
    counted(runs, 'run'),
    skipped > 0 && `${skipped} skipped`,
    schedule.from_file && 'from the fleet file',
  ]
  const [last] = schedule.last_results
  const text = h(
    'div',
    {},
    h('code', {}, `${action_type} ${JSON.stringify(parameters).slice(0, 200)}`),
    h('div', 'quiet', joinFacts(facts)),
    problem
      ? h('div', {}, problem)
      : last && h('div', 'quiet', badge(last.status), ' ', last.message),
  )
  const remove = commandButton('Remove', 'removeSchedule', id, 'small', `Remove the schedule ${id}`)
  return h('li', { 'data-subject': id }, text, remove)
}
