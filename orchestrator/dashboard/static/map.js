// The map's panel. It keeps the bots in sight until the user moves it.
import { h, keepingFocus, patch } from './dom.js'
import { spaced } from './format.js'
import { live } from './live.js'
import { draw } from './map-drawing.js'
import { Markers } from './map-markers.js'
import { areaTarget, groundTarget, onPick, pick, picked } from './map-targets.js'
import { Terrain } from './terrain.js'
import { button, commandButton, panel } from './widgets.js'

const [MIN_SCALE, MAX_SCALE, DEFAULT_SCALE] = [0.02, 32, 7]
const ZOOM_STEP = 1.5
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }

const AREA_ACTIONS = {
  Clear: 'clear_area',
  Fill: 'fill_area',
  Farm: 'farm',
  'Give as storage': 'add_storage',
}

// Shared by the views, so that changing between them loads nothing again.
const terrain = new Terrain()

export class WorldMap {
  #canvas = h('canvas', {
    tabindex: 0,
    role: 'application',
    'aria-label':
      'Map. The arrow keys move it, plus and minus zoom, 0 finds the bots, Enter picks the middle, and A marks one corner of an area and then the other.',
  })
  #caption = h('p', 'caption')
  #choice = h('div', 'choice')
  #note = h('p', 'empty')
  #dimensions = h('select', { 'aria-label': 'Dimension', hidden: true })
  #markers = new Markers()
  #camera = { dimension: 'overworld', x: 0, z: 0, scale: DEFAULT_SCALE }
  #areaTool = toolButton('▭', 'Select an area', () =>
    this.#selectArea(this.#areaTool.ariaPressed !== 'true'),
  )
  /** Where the area that is being marked starts. @type {import('./map-targets.js').MapTarget | undefined} */
  #corner
  #isFollowing = true
  #isFramed = false
  #wasLost = false
  #drawn = ''
  #frame = 0
  #bot

  /** @param {string} [bot] the one to follow, in lower case; left out, all of them */
  constructor(bot) {
    this.#bot = bot
    const tools = [
      toolButton('+', 'Zoom in', () => this.#zoom(ZOOM_STEP)),
      toolButton('−', 'Zoom out', () => this.#zoom(1 / ZOOM_STEP)),
      toolButton('◎', 'Find the bots', () => this.#follow()),
      this.#areaTool,
    ]
    const legend = ['bot', 'container', 'place'].map((kind) => h('span', `key ${kind}`, kind))
    const foot = h('div', 'map-foot', this.#caption, this.#choice)
    const body = h('div', 'map', this.#canvas, this.#note, h('div', 'map-tools', tools), foot)
    this.element = panel('Map', body, h('span', 'legend quiet', legend), this.#dimensions)
    this.#listen(this.#canvas)
    onPick((reveal) => this.#showPick(reveal))
  }

  update() {
    if (!live.fleet) return
    if (this.#wasLost && !live.trouble) terrain.forget()
    this.#wasLost = Boolean(live.trouble)
    if (live.trouble) return
    terrain.catchUp(live.fleet.map_revision, () => this.#redraw())
    this.#markers.update()
    const { all } = this.#markers
    const isBlank = !all.length && !terrain.sheets.size
    const why = live.fleet.has_map ? 'The map fills in as bots see the world.' : 'The map is off.'
    patch(this.#note, isBlank && why)
    const dimensions = new Set([...all, ...terrain.sheets.values()].map((one) => one.dimension))
    const options = [...dimensions].sort().map((value) => h('option', { value }, spaced(value)))
    patch(this.#dimensions, options)
    this.#dimensions.hidden = dimensions.size < 2
    const scene = `${all.map(({ about, x, z, trail }) => [about, x, z, trail?.length])} ${terrain.sheets.size}`
    if (scene !== this.#drawn) this.#redraw()
    this.#drawn = scene
  }

  /** @param {boolean} reveal it was picked from the list, and may be out of sight */
  #showPick(reveal) {
    const send = commandButton('Send an action here', 'act', this.#bot ?? '', 'small primary')
    const drop = commandButton('×', 'pick', '', 'small', 'Forget the position')
    const forArea = Object.entries(AREA_ACTIONS).map(([label, action]) =>
      commandButton(label, 'actHere', action, 'small'),
    )
    const build = picked?.kind === 'ground' && commandButton('Build here', 'build', '', 'small')
    const offers = picked?.far ? forArea : [send, build]
    const parts = picked && [h('span', { role: 'status' }, picked.title), ...offers, drop]
    keepingFocus(() => patch(this.#choice, parts))
    if (picked && reveal) {
      const { dimension, position } = picked
      Object.assign(this.#camera, { dimension, x: position.x + 0.5, z: position.z + 0.5 })
      this.#isFollowing = false
      this.element.scrollIntoView({ block: 'nearest' })
      this.#choice.querySelector('button')?.focus()
    }
    this.#redraw()
  }

  /** @param {boolean} isOn */
  #selectArea(isOn) {
    this.#areaTool.ariaPressed = String(isOn)
    this.#canvas.classList.toggle('selecting', isOn)
    this.#corner = undefined
  }

  /** @param {number[]} pixel from the middle */
  #stretchArea(pixel) {
    const { ground } = this.#inspect(pixel)
    this.#corner ??= ground
    this.#isFollowing = false
    pick(areaTarget(this.#corner, ground, (x, z) => terrain.at(ground.dimension, x, z)?.y))
  }

  #redraw() {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0
      if (!this.#canvas.clientWidth) return
      if (this.#isFollowing) this.#keepInSight()
      this.#dimensions.value = this.#camera.dimension
      draw(this.#canvas, this.#camera, terrain, this.#markers.all)
    })
  }

  /** The camera rests for as long as the bots stay well inside the picture. */
  #keepInSight() {
    const camera = this.#camera
    const wanted = this.#markers.all.filter(
      ({ kind, label }) => kind === 'bot' && (!this.#bot || label.toLowerCase() === this.#bot),
    )
    if (!wanted.length) return
    const lead = wanted.find(({ dimension }) => dimension === camera.dimension) ?? wanted[0]
    const bots = wanted.filter(({ dimension }) => dimension === lead.dimension)
    const { clientWidth: width, clientHeight: height } = this.#canvas
    const areInSight = bots.every(
      ({ dimension, x, z }) =>
        dimension === camera.dimension &&
        Math.abs(x - camera.x) * camera.scale < 0.43 * width &&
        Math.abs(z - camera.z) * camera.scale < 0.43 * height,
    )
    if (this.#isFramed && areInSight) return
    const [xs, zs] = [bots.map(({ x }) => x), bots.map(({ z }) => z)]
    const [west, east] = [Math.min(...xs), Math.max(...xs)]
    const [north, south] = [Math.min(...zs), Math.max(...zs)]
    const fit = 0.65 * Math.min(width / (east - west), height / (south - north))
    const middle = { dimension: lead.dimension, x: (west + east) / 2, z: (north + south) / 2 }
    this.#camera = { ...middle, scale: Math.max(MIN_SCALE, Math.min(DEFAULT_SCALE, fit)) }
    this.#isFramed = true
  }

  #follow() {
    this.#isFollowing = true
    this.#isFramed = false
    this.#redraw()
  }

  /**
   * @param {number} right in pixels
   * @param {number} down
   */
  #pan(right, down) {
    this.#camera.x += right / this.#camera.scale
    this.#camera.z += down / this.#camera.scale
    this.#isFollowing = false
    this.#redraw()
  }

  /**
   * @param {number} factor
   * @param {number[]} [fixed] the pixel that stays where it is, from the middle
   */
  #zoom(factor, [right, down] = [0, 0]) {
    this.#pan(right, down)
    this.#camera.scale = Math.max(MIN_SCALE, Math.min(MAX_SCALE, this.#camera.scale * factor))
    this.#pan(-right, -down)
  }

  /** @param {MouseEvent} event */
  #fromMiddle({ offsetX, offsetY }) {
    return [offsetX - this.#canvas.clientWidth / 2, offsetY - this.#canvas.clientHeight / 2]
  }

  /**
   * Says in the caption what lies at a pixel. Returns the marker there, and what a click picks.
   * @param {number[]} pixel from the middle
   */
  #inspect([right, down]) {
    const { dimension, scale, ...middle } = this.#camera
    const [x, z] = [middle.x + right / scale, middle.z + down / scale]
    const marker = this.#markers.all.findLast(
      (one) => one.dimension === dimension && Math.hypot(one.x - x, one.z - z) * scale < 9,
    )
    const [column, row] = [Math.floor(x), Math.floor(z)]
    const ground = groundTarget(dimension, column, row, terrain.at(dimension, column, row))
    patch(this.#caption, (marker ?? ground).about)
    return { marker, ground, target: marker?.target ?? ground }
  }

  /** @param {HTMLCanvasElement} canvas */
  #listen(canvas) {
    let dragged = 0
    new ResizeObserver(() => this.#redraw()).observe(canvas)
    canvas.onpointerdown = (event) => {
      dragged = 0
      canvas.setPointerCapture(event.pointerId)
      if (event.shiftKey || this.#areaTool.ariaPressed === 'true')
        this.#stretchArea(this.#fromMiddle(event))
    }
    canvas.onpointermove = (event) => {
      if (canvas.hasPointerCapture(event.pointerId)) {
        dragged += Math.hypot(event.movementX, event.movementY)
        if (this.#corner) this.#stretchArea(this.#fromMiddle(event))
        else if (dragged > 3) this.#pan(-event.movementX, -event.movementY)
      }
      const { marker } = this.#inspect(this.#fromMiddle(event))
      canvas.classList.toggle('pointing', Boolean(marker))
    }
    canvas.onclick = (event) => {
      const { marker, target } = this.#inspect(this.#fromMiddle(event))
      if (this.#corner) return this.#selectArea(false)
      if (dragged > 3) return
      if (marker?.kind === 'bot') location.hash = `#/bots/${marker.label}`
      else pick(target)
    }
    canvas.onmouseleave = () => patch(this.#caption)
    canvas.onwheel = (event) => {
      // Otherwise the map would trap whoever scrolls past it.
      if (!event.ctrlKey && document.activeElement !== canvas) return
      event.preventDefault()
      this.#zoom(
        ZOOM_STEP ** -Math.max(-1, Math.min(1, event.deltaY / 100)),
        this.#fromMiddle(event),
      )
    }
    canvas.onkeydown = (event) => {
      const { key } = event
      if (event.ctrlKey || event.metaKey || event.altKey) return
      if (key in ARROWS) this.#pan(ARROWS[key][0] * 48, ARROWS[key][1] * 48)
      else if ('+=-'.includes(key)) this.#zoom(key === '-' ? 1 / ZOOM_STEP : ZOOM_STEP)
      else if (key === '0') this.#follow()
      else if (key === 'Enter') pick(this.#inspect([0, 0]).target)
      else if (key === 'Escape') pick(undefined)
      else if (key !== 'a') return
      const isLastCorner = key === 'a' && this.#corner
      if (key === 'a' || (this.#corner && key in ARROWS)) this.#stretchArea([0, 0])
      if (isLastCorner || key === 'Escape') this.#selectArea(false)
      event.preventDefault()
      this.#inspect([0, 0])
    }
    this.#dimensions.onchange = () => {
      const dimension = this.#dimensions.value
      const { x = 0, z = 0 } =
        this.#markers.all.findLast((one) => one.dimension === dimension) ?? {}
      this.#camera = { dimension, x, z, scale: DEFAULT_SCALE }
      this.#pan(0, 0)
    }
  }
}

/**
 * @param {string} sign
 * @param {string} name
 * @param {() => void} onclick
 */
function toolButton(sign, name, onclick) {
  // No tab stop: the map itself has a key for each.
  return Object.assign(button(sign, { 'aria-label': name, title: name, tabindex: -1 }), { onclick })
}
