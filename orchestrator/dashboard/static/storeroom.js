// What storage holds, item by item, as a list that can be searched.
import { h, patch } from './dom.js'
import { ago, coordinates, joinFacts, spaced } from './format.js'
import { live } from './live.js'
import { emptyNote, panel } from './widgets.js'

const [MAX_ROWS, MAX_PLACES] = [200, 4]

export class Storeroom {
  #search = h('input', {
    type: 'search',
    placeholder: 'Search',
    'aria-label': 'Search the storeroom',
    'aria-keyshortcuts': '/',
  })
  #body = h('div')
  /** @type {Api.Container[]} */
  #containers = []
  element = panel('Storeroom', this.#body, this.#search)

  constructor() {
    this.#search.oninput = () => this.show(this.#containers)
  }

  /** @param {Api.Container[]} containers */
  show(containers) {
    this.#containers = containers
    const words = this.#search.value.toLowerCase().match(/[^\s_]+/g) ?? []
    const held = containers.flatMap((box) =>
      Object.keys(box.contents).map((item) => ({ item, box })),
    )
    const found = [...Map.groupBy(held, ({ item }) => item)]
      .map(([item, entries]) =>
        stockOf(
          item,
          entries.map(({ box }) => box),
        ),
      )
      .filter(({ item, details }) =>
        words.every((word) => `${item} ${details}`.toLowerCase().includes(word)),
      )
      .sort((a, b) => b.count - a.count)
    const rows = found
      .slice(0, MAX_ROWS)
      .map(({ item, count, places, details }) =>
        h(
          'li',
          { 'data-subject': item },
          h('div', {}, `${count} ${spaced(item)}`, h('div', 'quiet', joinFacts([places, details]))),
        ),
      )
    const none = !containers.length
      ? 'The fleet has no storage. Select an area on the map, and give it as storage.'
      : words.length
        ? 'Nothing matches.'
        : 'Storage is empty.'
    patch(this.#body, rows.length ? h('ul', 'places', rows) : emptyNote(none))
  }
}

/**
 * @param {string} item
 * @param {Api.Container[]} boxes
 */
function stockOf(item, boxes) {
  const places = boxes
    .toSorted((a, b) => b.contents[item] - a.contents[item])
    .slice(0, MAX_PLACES)
    .map(
      (box) =>
        `${box.contents[item]} at ${coordinates(box.position)}, seen ${ago(box.seen_at, live.now)}`,
    )
  const details = boxes
    .flatMap((box) => box.details.filter((one) => one.item === item))
    .map(({ custom_name, enchantments, uses_left }) => {
      const levels = Object.entries(enchantments).map(([name, level]) => `${spaced(name)} ${level}`)
      return [custom_name, ...levels, uses_left && `${uses_left} uses left`]
        .filter(Boolean)
        .join(', ')
    })
  const count = boxes.reduce((sum, box) => sum + box.contents[item], 0)
  return { item, count, places: places.join('; '), details: details.join('; ') }
}
