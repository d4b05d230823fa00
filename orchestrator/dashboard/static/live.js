// The fleet as the server's events have told it.
import { apiUrl } from './api.js'

const SILENCE_MS = 8000
const RETRY_MS = 1500
const GONE = 'The dashboard does not answer. If the fleet was stopped, start it with minefleet up.'

class Live {
  /** @type {Api.FleetFacts | undefined} */
  fleet
  /** @type {Api.PlaceList} */
  places = { locations: [], containers: [] }
  /** @type {Api.BotDetail | undefined} */
  detail
  /** @type {Api.ExperimentList | undefined} */
  experiments
  /** The memory entries of this round, oldest first. @type {(Api.Entry & {bot: string})[]} */
  arrived = []
  /** Goes up at each first round, before which entries may have been missed. */
  epoch = 0
  /** Why the fleet is lost, while it is. */
  trouble = ''
  heardAt = new Date()
  /** Called after each round of events. */
  onRound = () => {}
  /** @type {Map<string, Api.BotCard>} */
  #bots = new Map()
  /** @type {EventSource | undefined} */
  #source
  /** @type {Record<string, string>} */
  #query = {}
  #isFirstRound = true
  #timer = 0
  #clockOffset = 0

  constructor() {
    // A browser opens at most six connections to one server, so hidden tabs give theirs up.
    document.addEventListener('visibilitychange', () => this.#connect())
  }

  get bots() {
    return (this.fleet?.bot_names ?? []).flatMap((name) => this.#bots.get(name) ?? [])
  }

  /** By the server's clock, in milliseconds. */
  get now() {
    return Date.now() + this.#clockOffset
  }

  /** @param {Record<string, string>} query */
  watch(query = {}) {
    this.detail = undefined
    this.#query = query
    this.#connect()
  }

  #connect() {
    this.#source?.close()
    clearTimeout(this.#timer)
    if (document.hidden) return
    this.arrived = []
    this.#isFirstRound = true
    this.#source = new EventSource(apiUrl(`events?${new URLSearchParams(this.#query)}`))
    for (const [name, handle] of Object.entries(this.#handlers)) {
      this.#source.addEventListener(name, (event) => handle(JSON.parse(event.data)))
    }
    this.#source.onerror = () => this.#reconnectSoon()
    this.#expectNews()
  }

  /** @type {Record<string, (data: any) => unknown>} */
  #handlers = {
    fleet: (fleet) => Object.assign(this, { fleet }),
    places: (places) => Object.assign(this, { places }),
    detail: (detail) => Object.assign(this, { detail }),
    experiments: (experiments) => Object.assign(this, { experiments }),
    bot: (bot) => this.#bots.set(bot.name, bot),
    memory: ({ bot, entries }) => {
      for (const entry of entries) this.arrived.push({ ...entry, bot })
    },
    beat: ({ time }) => {
      this.#clockOffset = time * 1000 - Date.now()
      if (this.#isFirstRound) this.epoch++
      this.#isFirstRound = false
      this.trouble = ''
      this.heardAt = new Date()
      this.arrived.sort(byAge)
      this.#expectNews()
      this.onRound()
      this.arrived = []
    },
    trouble: ({ detail }) => {
      this.#expectNews()
      this.#lose(detail)
    },
  }

  /** A frozen server or a pulled cable raises no error. */
  #expectNews() {
    clearTimeout(this.#timer)
    this.#timer = setTimeout(() => this.#reconnectSoon(), SILENCE_MS)
  }

  #reconnectSoon() {
    this.#source?.close()
    clearTimeout(this.#timer)
    this.#timer = setTimeout(() => this.#connect(), RETRY_MS)
    this.#lose(GONE)
  }

  /** @param {string} why */
  #lose(why) {
    this.trouble = why
    this.arrived = []
    this.#isFirstRound = true
    this.onRound()
  }
}

export const live = new Live()

/**
 * @param {{id: string}} first
 * @param {{id: string}} second
 */
export function byAge(first, second) {
  const [a, b] = [first, second].map(({ id }) => id.split('-').map(Number))
  return a[0] - b[0] || a[1] - b[1]
}
