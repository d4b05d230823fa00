// Positions that can be picked on the map or from the list, and the one that is picked.
import { ago, coordinates, spaced } from './format.js'
import { live } from './live.js'

/**
 * @typedef {object} MapTarget
 * @property {string} key
 * @property {'container' | 'place' | 'ground'} kind
 * @property {string} name
 * @property {string} dimension
 * @property {{x: number, y?: number, z: number}} position without y where no bot has seen it
 * @property {string} title
 * @property {string} about the title, and all else that is known
 * @property {string} [details]
 * @property {string} [seen]
 */

/** The actions whose position is the air above the ground that was picked. */
const ON_TOP = ['move', 'place_block', 'set_location']

/** @type {MapTarget | undefined} */
export let picked
/** @type {(reveal: boolean) => void} */
let listener = () => {}

/**
 * @param {MapTarget | undefined} target
 * @param {boolean} [reveal] bring it into sight
 */
export function pick(target, reveal = false) {
  picked = target
  listener(reveal)
}

/**
 * One map is shown at a time, so the latest listener is the only one.
 * @param {typeof listener} next
 */
export function onPick(next) {
  listener = next
}

/** @returns {MapTarget[]} */
export function knownTargets() {
  const { places, now } = live
  const containers = places.containers.map(({ block, position, dimension, ...known }) => {
    const items = Object.entries(known.contents).map(([name, count]) => `${count} ${spaced(name)}`)
    const [name, details] = [spaced(block), items.join(', ') || 'empty']
    const title = `${name} at ${coordinates(position)}`
    // It may have been emptied or broken since, and the fleet would not know.
    const seen = `seen ${ago(known.seen_at, now)} by ${known.seen_by}`
    const [key, about] = [`${dimension} ${coordinates(position)}`, `${title}, ${seen}: ${details}`]
    const kind = /** @type {const} */ ('container')
    return { key, kind, name, dimension, position, title, about, details, seen }
  })
  const named = places.locations.map(({ name, position, dimension, info }) => {
    const title = `${name} at ${coordinates(position)}`
    const [kind, about] = [/** @type {const} */ ('place'), info ? `${title}: ${info}` : title]
    return { key: `place ${name}`, kind, name, dimension, position, title, about, details: info }
  })
  return [...containers, ...named]
}

/**
 * @param {string} dimension
 * @param {number} x
 * @param {number} z
 * @param {{name: string, y: number} | undefined} top
 * @returns {MapTarget}
 */
export function groundTarget(dimension, x, z, top) {
  const title = top ? `${spaced(top.name)} at ${x}, ${top.y}, ${z}` : `x ${x}, z ${z}`
  const position = { x, y: top?.y, z }
  return { key: '', kind: 'ground', name: '', dimension, position, title, about: title }
}

/**
 * What one most likely wants to do there.
 * @param {MapTarget} target
 */
export function actionFor({ kind, name }) {
  if (kind !== 'container') return 'move'
  return /furnace|smoker/.test(name) ? 'use_furnace' : 'use_chest'
}

/**
 * The parameters that a target gives an action.
 * @param {MapTarget} target
 * @param {string} action
 */
export function parametersFor({ kind, name, position }, action) {
  if (kind === 'place') return { position, locationName: name }
  const isOnTop = ON_TOP.includes(action) && position.y !== undefined
  return { position: isOnTop ? { ...position, y: Number(position.y) + 1 } : position }
}
