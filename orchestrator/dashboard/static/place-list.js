// The named places and the containers, as a list that can be searched.
import { h, patch } from './dom.js'
import { joinFacts, spaced } from './format.js'
import { knownTargets } from './map-targets.js'
import { commandButton, emptyNote, panel } from './widgets.js'

/** @import {MapTarget} from './map-targets.js' */

const MAX_ROWS = 100

export class PlaceList {
  #search = h('input', {
    type: 'search',
    placeholder: 'Search',
    'aria-label': 'Search the places',
  })
  #body = h('div')
  element = panel('Places and containers', this.#body, this.#search)

  constructor() {
    this.#search.oninput = () => this.update()
  }

  update() {
    // The places come first, and then the containers that were seen last.
    const targets = knownTargets()
    const all = [
      ...targets.filter(({ kind }) => kind === 'place'),
      ...targets.filter(({ kind }) => kind !== 'place').reverse(),
    ]
    const words = plain(this.#search.value).match(/\S+/g) ?? []
    const found = all.filter(({ about }) => words.every((word) => plain(about).includes(word)))
    const hidden = found.length - MAX_ROWS
    const more = hidden > 0 && h('li', 'quiet', `and ${hidden} more. Search to find them.`)
    const none = all.length
      ? 'Nothing matches.'
      : 'Places that bots name and containers that they open are listed here.'
    const rows = found.slice(0, MAX_ROWS).map(row)
    patch(this.#body, rows.length ? h('ul', 'places', rows, more) : emptyNote(none))
    this.#search.hidden = !all.length
  }
}

/** @param {string} text */
function plain(text) {
  return text.toLowerCase().replaceAll('_', ' ')
}

/** @param {MapTarget} target */
function row({ key, kind, title, dimension, details, seen }) {
  const notes = joinFacts([dimension !== 'overworld' && spaced(dimension), seen])
  const heading = [h('span', `key ${kind}`, title), notes && h('span', 'quiet', ` · ${notes}`)]
  const text = h('div', {}, heading, details && h('div', 'quiet', details))
  const show = commandButton('Show', 'pick', key, 'small', `Show ${title} on the map`)
  return h('li', { 'data-subject': key }, text, show)
}
