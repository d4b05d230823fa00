// What stands on the map: containers, named places, and bots with their trails.
import { callApi } from './api.js'
import { botColour } from './colours.js'
import { coordinates } from './format.js'
import { live } from './live.js'
import { MAX_STRIDE } from './map-drawing.js'
import { knownTargets } from './map-targets.js'

/** @import {Footprint, Marker} from './map-drawing.js' */

// As the workers keep them.
const [STRIDE, MAX_TRAIL] = [2, 400]

export class Markers {
  /** @type {Marker[]} */
  all = []
  /** @type {Map<string, Footprint[]>} */
  #trails = new Map()
  #epoch = 0
  #isLoading = false

  update() {
    const before = this.all.filter(({ kind }) => kind === 'bot')
    let hasGap = this.#epoch !== live.epoch
    this.#epoch = live.epoch
    this.all = []
    for (const target of knownTargets()) {
      const { kind, name, position, dimension, about } = target
      const at = { dimension, x: position.x + 0.5, z: position.z + 0.5, about, target }
      if (kind === 'place') this.all.push({ kind, ...at, colour: '#ffffff', label: name })
      else {
        const colour = /chest|barrel/.test(name) ? '#d9a04e' : '#b4b8bf'
        this.all.push({ kind: 'container', ...at, colour, label: '' })
      }
    }
    for (const { name, vitals, online } of live.bots) {
      if (!vitals) continue
      const { dimension, position } = vitals
      const trail = this.#extendTrail(name, [dimension, position.x, position.z])
      const about = `${name}${online ? '' : ', last seen'} at ${coordinates(position)}`
      const colour = online ? botColour(name) : '#98a1ad'
      const at = { dimension, x: position.x, z: position.z }
      this.all.push({ kind: 'bot', ...at, colour, label: name, about, trail })
      const last = before.find(({ label }) => label === name)
      hasGap ||= Boolean(last && Math.hypot(last.x - at.x, last.z - at.z) > MAX_STRIDE)
    }
    if (hasGap && !this.#isLoading) this.#loadTrails()
  }

  /** Trails are extended from the bots' positions, and read only when some were missed. */
  async #loadTrails() {
    this.#isLoading = true
    const stored = await callApi('map/trails').catch(() => undefined)
    if (stored) this.#trails = new Map(Object.entries(stored))
    this.#isLoading = false
  }

  /**
   * @param {string} bot
   * @param {Footprint} now
   */
  #extendTrail(bot, now) {
    const trail = this.#trails.get(bot) ?? []
    const last = trail.at(-1)
    if (!last || Math.hypot(last[1] - now[1], last[2] - now[2]) >= STRIDE) trail.push(now)
    if (trail.length > MAX_TRAIL) trail.shift()
    this.#trails.set(bot, trail)
    return trail
  }
}
