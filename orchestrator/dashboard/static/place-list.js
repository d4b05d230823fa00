// The named places and the containers, as a list that can be searched.
import { h, patch } from './dom.js'
import { spotsOf } from './spots.js'
import { commandButton, emptyNote, panel } from './widgets.js'
import { spaced } from './words.js'

/** @import {Spot} from './spots.js' */

const MOST_ROWS = 100

export class PlaceList {
  #search = h('input', {
    type: 'search',
    placeholder: 'Search',
    'aria-label': 'Search the places',
  })
  #body = h('div')
  element = panel('Places and containers', this.#body, this.#search)
  #live

  /** @param {import('./live.js').Live} live */
  constructor(live) {
    this.#live = live
    this.#search.oninput = () => this.update()
  }

  update() {
    // The places come first, and then the containers that were seen last.
    const spots = spotsOf(this.#live)
    const all = [
      ...spots.filter(({ kind }) => kind === 'place'),
      ...spots.filter(({ kind }) => kind !== 'place').reverse(),
    ]
    const words = plain(this.#search.value).match(/\S+/g) ?? []
    const found = all.filter(({ about }) => words.every((word) => plain(about).includes(word)))
    const hidden = found.length - MOST_ROWS
    const more = hidden > 0 && h('li', 'quiet', `and ${hidden} more. Search to find them.`)
    const none = all.length
      ? 'Nothing matches.'
      : 'Places that bots name and containers that they open are listed here.'
    const rows = found.slice(0, MOST_ROWS).map(row)
    patch(this.#body, rows.length ? h('ul', 'places', rows, more) : emptyNote(none))
    this.#search.hidden = !all.length
  }
}

/** @param {string} text */
function plain(text) {
  return text.toLowerCase().replaceAll('_', ' ')
}

/** @param {Spot} spot */
function row({ key, kind, title, dimension, details, seen }) {
  const notes = [dimension !== 'overworld' && spaced(dimension), seen].filter(Boolean)
  return h(
    'li',
    { 'data-subject': key },
    h(
      'div',
      {},
      h('span', `key ${kind}`, title),
      notes.length > 0 && h('span', 'quiet', ` · ${notes.join(' · ')}`),
      details && h('div', 'quiet', details),
    ),
    commandButton('Show', 'pick', key, { kind: 'small', name: `Show ${title} on the map` }),
  )
}
