// Draws one frame of the map. North is up.
import { picked } from './map-targets.js'
import { SHEET } from './terrain.js'

/**
 * @typedef {[dimension: string, x: number, z: number]} Footprint
 * @typedef {{dimension: string, x: number, z: number, scale: number}} Camera scale: pixels a block
 * @typedef {object} Marker
 * @property {'bot' | 'place' | 'container'} kind
 * @property {string} dimension
 * @property {number} x
 * @property {number} z
 * @property {string} colour
 * @property {string} label drawn beside it
 * @property {string} about shown under the pointer
 * @property {Footprint[]} [trail]
 * @property {import('./map-targets.js').MapTarget} [target] what a click picks
 * @typedef {CanvasRenderingContext2D} Context
 */

const INK = '#10141a'
/** Two points of a trail that lie further apart were not walked, as after a teleport. */
export const MAX_STRIDE = 12

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Camera} camera
 * @param {import('./terrain.js').Terrain} terrain
 * @param {Marker[]} markers the later ones lie on top
 */
export function draw(canvas, camera, terrain, markers) {
  const { clientWidth: width, clientHeight: height } = canvas
  const context = /** @type {Context} */ (canvas.getContext('2d'))
  canvas.width = width * devicePixelRatio
  canvas.height = height * devicePixelRatio
  context.scale(devicePixelRatio, devicePixelRatio)
  /** @type {(x: number, z: number) => [number, number]} */
  const project = (x, z) => [
    width / 2 + (x - camera.x) * camera.scale,
    height / 2 + (z - camera.z) * camera.scale,
  ]
  context.imageSmoothingEnabled = camera.scale < 1
  for (const sheet of terrain.sheets.values()) {
    if (sheet.dimension !== camera.dimension) continue
    const [left, top] = project(sheet.x * SHEET, sheet.z * SHEET).map(Math.floor)
    const side = Math.ceil(SHEET * camera.scale)
    const isInSight = left < width && top < height && left + side > 0 && top + side > 0
    if (isInSight) context.drawImage(sheet.canvas, left, top, side, side)
  }
  context.lineJoin = 'round'
  context.lineCap = 'round'
  for (const marker of markers) drawTrail(context, marker, camera, project)
  const here = markers.filter(({ dimension }) => dimension === camera.dimension)
  for (const marker of here) drawMarker(context, marker, ...project(marker.x, marker.z))
  if (picked?.far && picked.dimension === camera.dimension) {
    const [left, top] = project(picked.position.x, picked.position.z)
    const [right, bottom] = project(picked.far.x + 1, picked.far.z + 1)
    Object.assign(context, { fillStyle: '#ffffff44', strokeStyle: '#fff', lineWidth: 2 })
    context.fillRect(left, top, right - left, bottom - top)
    context.strokeRect(left, top, right - left, bottom - top)
  } else if (picked?.dimension === camera.dimension) {
    drawRing(context, ...project(picked.position.x + 0.5, picked.position.z + 0.5))
  }
  /** @type {DOMRect[]} */
  const taken = here.map(({ x, z }) => {
    const [left, top] = project(x, z)
    return new DOMRect(left - 6, top - 6, 12, 12)
  })
  // Where the zoom buttons are, and what lies beyond the right edge.
  taken.push(new DOMRect(width - 44, 0, 44, 148), new DOMRect(width, 0, width, height))
  for (const marker of here.toReversed()) {
    if (marker.label) drawLabel(context, marker, project(marker.x, marker.z), taken)
  }
}

/**
 * @param {Context} context
 * @param {Marker} marker
 * @param {Camera} camera
 * @param {(x: number, z: number) => [number, number]} project
 */
function drawTrail(context, { trail, colour, ...now }, camera, project) {
  if (!trail) return
  context.beginPath()
  let [lastX, lastZ] = [Infinity, Infinity]
  const current = /** @type {Footprint} */ ([now.dimension, now.x, now.z])
  for (const [dimension, x, z] of [...trail, current]) {
    if (dimension !== camera.dimension) continue
    const wasWalked = Math.hypot(x - lastX, z - lastZ) <= MAX_STRIDE
    context[wasWalked ? 'lineTo' : 'moveTo'](...project(x, z))
    lastX = x
    lastZ = z
  }
  Object.assign(context, { strokeStyle: `${INK}55`, lineWidth: 4 }).stroke()
  Object.assign(context, { strokeStyle: colour, lineWidth: 2 }).stroke()
}

/**
 * @param {Context} context
 * @param {Marker} marker
 * @param {number} x
 * @param {number} y
 */
function drawMarker(context, { kind, colour }, x, y) {
  context.beginPath()
  if (kind === 'bot') context.arc(x, y, 6.5, 0, 2 * Math.PI)
  else if (kind === 'container') context.roundRect(x - 5, y - 5, 10, 10, 2)
  else {
    context.moveTo(x, y - 7)
    context.lineTo(x + 6, y)
    context.lineTo(x, y + 7)
    context.lineTo(x - 6, y)
    context.closePath()
  }
  Object.assign(context, { fillStyle: colour, strokeStyle: INK, lineWidth: 2 }).fill()
  context.stroke()
}

/**
 * @param {Context} context
 * @param {number} x
 * @param {number} y
 */
function drawRing(context, x, y) {
  context.beginPath()
  context.arc(x, y, 10, 0, 2 * Math.PI)
  Object.assign(context, { strokeStyle: INK, lineWidth: 5 }).stroke()
  Object.assign(context, { strokeStyle: '#ffffff', lineWidth: 2 }).stroke()
}

/**
 * On the first side that is free. In a crowd some go without.
 * @param {Context} context
 * @param {Marker} marker
 * @param {[number, number]} at
 * @param {DOMRect[]} taken
 */
function drawLabel(context, { label, colour }, [x, y], taken) {
  context.font = `600 11px ${getComputedStyle(document.body).fontFamily}`
  const text = label.length > 24 ? `${label.slice(0, 23)}…` : label
  const [width, height] = [context.measureText(text).width + 10, 17]
  const box = [
    [x + 10, y - height / 2],
    [x - 10 - width, y - height / 2],
    [x - width / 2, y - 10 - height],
    [x - width / 2, y + 10],
  ]
    .map(([left, top]) => new DOMRect(left, top, width, height))
    .find((one) => !taken.some((other) => overlap(one, other)))
  if (!box) return
  taken.push(box)
  context.beginPath()
  context.roundRect(box.x, box.y, width, height, 4)
  Object.assign(context, { fillStyle: `${INK}d9`, textBaseline: 'middle' }).fill()
  Object.assign(context, { fillStyle: colour }).fillText(text, box.x + 5, box.y + height / 2 + 0.5)
}

/**
 * @param {DOMRect} a
 * @param {DOMRect} b
 */
function overlap(a, b) {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom
}
