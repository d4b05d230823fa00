// Draws a blueprint, or a building as far as it has come, from above the south-east.
import { colourOf } from './colours.js'
import { h } from './dom.js'

/** @typedef {number[]} Box west, bottom, north, east, top and south, within a block */

const UNBUILT = 0x8000
const [WIDTH, HEIGHT] = [960, 720]
/** How far a step along x or z goes to the side and down, and a step along y goes up. */
const [ACROSS, DOWN, UP] = [1, 0.5, 1.15]
const CUBE = [0, 0, 0, 1, 1, 1]
/** The half of a block that lies on each side. @type {Record<string, Box>} */
const HALVES = {
  north: [0, 0, 0, 1, 1, 0.5],
  south: [0, 0, 0.5, 1, 1, 1],
  west: [0, 0, 0, 0.5, 1, 1],
  east: [0.5, 0, 0, 1, 1, 1],
}

export class BlockPicture {
  element = h('canvas', { class: 'block-picture', role: 'img', width: WIDTH, height: HEIGHT })
  #shown = ''

  /** @param {Api.Blueprint} blueprint */
  async show({ name, size, palette, packed }) {
    if (packed === this.#shown) return
    this.#shown = packed
    const bytes = Uint8Array.from(atob(packed), (sign) => sign.charCodeAt(0))
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate'))
    const cells = new Uint16Array(await new Response(stream).arrayBuffer())
    if (packed !== this.#shown) return
    draw(
      /** @type {CanvasRenderingContext2D} */ (this.element.getContext('2d')),
      size,
      palette,
      cells,
    )
    this.element.ariaLabel = `A picture of ${name}`
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number[]} size
 * @param {string[]} palette
 * @param {Uint16Array} cells
 */
function draw(context, [width, height, length], palette, cells) {
  const [wide, tall] = [(width + length) * ACROSS, (width + length) * DOWN + height * UP]
  const scale = Math.min(WIDTH / wide, HEIGHT / tall) * 0.96
  const left = (WIDTH - wide * scale) / 2 + length * ACROSS * scale
  const top = (HEIGHT - tall * scale) / 2 + height * UP * scale
  context.reset()
  context.setTransform(scale, 0, 0, scale, left, top)
  context.lineWidth = 0.03
  const shapes = palette.map(boxesOf)
  const colours = palette.map((state) => colourOf(state.split('[')[0]))
  const isCube = (/** @type {number} */ index) => shapes[cells[index]]?.[0] === CUBE
  // From the back to the front, so that what is nearer covers the rest.
  for (const [index, value] of cells.entries()) {
    const kind = value & ~UNBUILT
    if (!shapes[kind].length) continue
    const [x, z, y] = [
      index % width,
      Math.floor(index / width) % length,
      Math.floor(index / width / length),
    ]
    const isInside = x < width - 1 && z < length - 1
    if (isInside && isCube(index + 1) && isCube(index + width) && isCube(index + width * length))
      continue
    context.globalAlpha = value & UNBUILT ? 0.05 : 1
    for (const box of shapes[kind])
      drawBox(
        context,
        box.map((at, i) => at + [x, y, z][i % 3]),
        colours[kind],
      )
  }
}

/**
 * @param {string} state
 * @returns {Box[]} the lower one first
 */
function boxesOf(state) {
  const [name, facing] = [state.split('[')[0], state.match(/facing=(\w+)/)?.[1] ?? 'north']
  const isUpper = /(half|type)=top/.test(state)
  const half = isUpper ? [0, 0.5, 0, 1, 1, 1] : [0, 0, 0, 1, 0.5, 1]
  if (!name || name === 'air') return []
  if (name.endsWith('_stairs')) {
    const step = HALVES[facing].with(isUpper ? 4 : 1, 0.5)
    return isUpper ? [step, half] : [half, step]
  }
  if (/_(slab|bed)$/.test(name) && !state.includes('double')) return [half]
  if (name.endsWith('_door'))
    return [/north|south/.test(facing) ? [0, 0, 0.4, 1, 1, 0.6] : [0.4, 0, 0, 0.6, 1, 1]]
  if (/_(fence|wall)$|torch|lantern|chain|ladder/.test(name)) return [[0.3, 0, 0.3, 0.7, 1, 0.7]]
  return /carpet|trapdoor|plate|rail/.test(name)
    ? [half.with(isUpper ? 1 : 4, isUpper ? 0.8 : 0.2)]
    : [CUBE]
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Box} box in the whole picture's coordinates
 * @param {string} colour
 */
function drawBox(context, [x0, y0, z0, x1, y1, z1], colour) {
  const faces = {
    '0%': [x0, y1, z0, x1, y1, z0, x1, y1, z1, x0, y1, z1],
    '18%': [x0, y0, z1, x1, y0, z1, x1, y1, z1, x0, y1, z1],
    '36%': [x1, y0, z0, x1, y0, z1, x1, y1, z1, x1, y1, z0],
  }
  for (const [shade, corners] of Object.entries(faces)) {
    context.beginPath()
    for (let at = 0; at < corners.length; at += 3) {
      const [x, y, z] = corners.slice(at, at + 3)
      context.lineTo((x - z) * ACROSS, (x + z) * DOWN - y * UP)
    }
    context.closePath()
    context.fillStyle = `color-mix(in srgb, ${colour}, black ${shade})`
    context.strokeStyle = '#0003'
    context.fill()
    context.stroke()
  }
}
