// A fluid's level is 0 at a source, rises to 7 as it thins, and is 8 where it falls.

const { AIR, blockNamed, fluidIn } = require('../data/blocks')
const { FACES, SIDES } = require('../geometry')
const { breakBlock } = require('./breaking')

const FALLING = 8
const ACROSS = SIDES.map((side) => FACES[side])
const HOLDS_BACK_FLUID = /_sign$|_door$|_fence_gate$|_pressure_plate$|_banner$|portal$|^sugar_cane$/

/** `sight` is how far a flow looks for a way down. @type {Record<string, {ticks: number, thinning: number, sight: number}>} */
const FLUIDS = {
  water: { ticks: 5, thinning: 1, sight: 4 },
  lava: { ticks: 30, thinning: 2, sight: 2 },
}

/** @param {Block} block */
const isFluid = ({ name }) => name in FLUIDS

/** @param {Block} block */
const givesWay = (block) =>
  block.shapes.length === 0 && !fluidIn(block) && !HOLDS_BACK_FLUID.test(block.name)

/** @param {Block} block @param {string} fluid */
const isOpenTo = (block, fluid) => givesWay(block) || block.name === fluid

/** What its neighbours make of a cell: the fluid at some level, or air. @param {Game} game @param {Vec3} cell @param {string} fluid */
function fedState(game, cell, fluid) {
  const levels = SIDES.map((side) => game.blockBeside(cell, side))
    .filter(({ name }) => name === fluid)
    .map(({ props }) => Number(props.level))
  const below = game.blockBeside(cell, 'down')
  const hasBed = below.isCube || below === blockNamed(fluid)
  if (fluid === 'water' && hasBed && levels.filter((level) => level === 0).length >= 2)
    return blockNamed(fluid)
  if (game.blockBeside(cell, 'up').name === fluid) return blockNamed(fluid, { level: FALLING })
  const level =
    Math.min(...levels.map((from) => (from >= FALLING ? 0 : from))) + FLUIDS[fluid].thinning
  return level < FALLING ? blockNamed(fluid, { level }) : AIR
}

/** @param {Game} game @param {Vec3} cell @param {string} fluid */
function flood(game, cell, fluid) {
  const [present, fed] = [game.block(cell), fedState(game, cell, fluid)]
  if (!givesWay(present) || fed === AIR) return
  if (!present.isAir) breakBlock(game, cell, { drops: fluid === 'water' })
  game.setBlock(cell, fed)
}

/** Steps from a cell to the nearest drop. @param {Game} game @param {Vec3} start @param {string} fluid */
function stepsToDrop(game, start, fluid) {
  const seen = new Set()
  let ring = [start]
  for (let steps = 0; steps <= FLUIDS[fluid].sight; steps++) {
    ring = ring.filter(
      (cell) => !seen.has(`${cell}`) && seen.add(`${cell}`) && canEnter(game, cell, fluid),
    )
    if (ring.some((cell) => isOpenTo(game.blockBeside(cell, 'down'), fluid))) return steps
    ring = ring.flatMap((cell) => ACROSS.map((step) => cell.plus(step)))
  }
  return Infinity
}

/** @param {Game} game @param {Vec3} cell @param {string} fluid */
function canEnter(game, cell, fluid) {
  const block = game.block(cell)
  return isOpenTo(block, fluid) && block.props.level !== '0'
}

/** Down if it can; otherwise outwards, towards the nearest drop if there is one. @param {Game} game @param {Vec3} cell @param {Block} block */
function flow(game, cell, { name: fluid, props }) {
  const isSource = props.level === '0'
  if (!isSource) game.setBlock(cell, fedState(game, cell, fluid))
  if (game.block(cell).name !== fluid) return
  const under = cell.plus(FACES.down)
  const below = game.block(under)
  if (fluid === 'lava' && below.name === 'water')
    return void game.setBlock(under, blockNamed('stone'))
  if (givesWay(below)) return flood(game, under, fluid)
  if (!isSource && below.name === fluid) return
  const ways = ACROSS.map((step) => cell.plus(step)).filter((way) => canEnter(game, way, fluid))
  if (!ways.some((way) => givesWay(game.block(way)))) return
  const steps = ways.map((way) => stepsToDrop(game, way, fluid))
  for (const [i, way] of ways.entries())
    if (steps[i] === Math.min(...steps)) flood(game, way, fluid)
}

/** @param {Game} game */
function install(game) {
  game.updates.onChange(isFluid, (cell, { name, props }) => {
    const isWet = (/** @type {string} */ side) => fluidIn(game.blockBeside(cell, side)) === 'water'
    const quenched = name === 'lava' && ['up', ...SIDES].some(isWet)
    if (quenched) game.setBlock(cell, blockNamed(props.level === '0' ? 'obsidian' : 'cobblestone'))
    else game.updates.schedule(cell, FLUIDS[name].ticks)
  })
  game.updates.onDue(isFluid, (cell, block) => flow(game, cell, block))
}

module.exports = { install }
