// Positions that can be picked on the map or from the list, and the one that is picked.
import { ago, coordinates, spaced } from './format.js'
import { live } from './live.js'

/**
 * @typedef {object} MapTarget
 * @property {string} key
 * @property {'container' | 'place' | 'ground' | 'area'} kind
 * @property {string} name
 * @property {string} dimension
 * @property {{x: number, y?: number, z: number}} position without y where no bot has seen it
 * @property {string} title
 * @property {string} about the title, and all else that is known
 * @property {string} [details]
 * @property {string} [seen]
 * @property {{x: number, z: number, lowest?: number, highest?: number}} [far] an area's other corner, and its ground
 */

/** The actions whose position is the air above the ground that was picked. */
const ON_TOP = ['move', 'place_block', 'set_location', 'build']

const WIDEST_AREA = 64
/**
 * The heights that a form starts with, from those of the lowest and the highest ground.
 * @type {Record<string, (lowest: number, highest: number) => number[]>}
 */
const AREA_HEIGHTS = {
  clear_area: (lowest, highest) => [Math.min(lowest + 1, highest), highest],
  fill_area: (lowest, highest) => [lowest + 1, Math.max(lowest + 1, highest)],
  farm: (lowest, highest) => [lowest, highest],
  // The map shows the roof of a storeroom.
  add_storage: (lowest, highest) => [lowest - 8, highest + 1],
}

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
 * @param {MapTarget} first
 * @param {MapTarget} second the opposite corner
 * @param {(x: number, z: number) => number | undefined} heightAt
 * @returns {MapTarget}
 */
export function areaTarget({ dimension, position: a }, { position: b }, heightAt) {
  const [west, north] = [Math.min(a.x, b.x), Math.min(a.z, b.z)]
  const [east, south] = [Math.max(a.x, b.x), Math.max(a.z, b.z)]
  const heights = []
  for (let x = west; x <= Math.min(east, west + WIDEST_AREA); x++) {
    for (let z = north; z <= Math.min(south, north + WIDEST_AREA); z++)
      heights.push(heightAt(x, z) ?? [])
  }
  const known = heights.flat()
  const ground = known.length ? { lowest: Math.min(...known), highest: Math.max(...known) } : {}
  const title = `${east - west + 1} x ${south - north + 1} from x ${west}, z ${north}`
  const [position, far] = [
    { x: west, z: north },
    { x: east, z: south, ...ground },
  ]
  return { key: '', kind: 'area', name: '', dimension, position, far, title, about: title }
}

/**
 * What one most likely wants to do there.
 * @param {MapTarget} target
 */
export function actionFor({ kind, name }) {
  if (kind !== 'container') return kind === 'area' ? 'clear_area' : 'move'
  return /furnace|smoker/.test(name) ? 'use_furnace' : 'use_chest'
}

/**
 * The parameters that a target gives an action.
 * @param {MapTarget} target
 * @param {string} action
 */
export function parametersFor({ kind, name, position, far }, action) {
  if (far) {
    const [low, high] = (AREA_HEIGHTS[action] ?? AREA_HEIGHTS.farm)(
      Number(far.lowest),
      Number(far.highest),
    )
    const [bottom, top] = [low, high].map((y) => (Number.isNaN(y) ? undefined : y))
    return {
      corners: [
        { ...position, y: bottom },
        { x: far.x, y: top, z: far.z },
      ],
    }
  }
  if (kind === 'place') return { position, locationName: name }
  const isOnTop = ON_TOP.includes(action) && position.y !== undefined
  return { position: isOnTop ? { ...position, y: Number(position.y) + 1 } : position }
}
