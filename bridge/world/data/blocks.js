const { STATE_COUNT, data } = require('./registry')

/** @type {Block[]} */
const known = new Array(STATE_COUNT)

/** Each property's values, in the order that numbers the states. @param {string} name */
function propertiesOf(name) {
  return (data.blocksByName[name].states ?? []).map(({ name, values }) => ({
    name,
    values: /** @type {string[]} */ (values ?? ['true', 'false']),
  }))
}

/** @param {number} state @returns {Block} */
function describe(state) {
  const info = data.blocksByStateId[state]
  const offset = state - info.minStateId
  /** @type {Record<string, string>} */
  const props = {}
  let rest = offset
  for (const { name, values } of propertiesOf(info.name).reverse()) {
    props[name] = values[rest % values.length]
    rest = Math.floor(rest / values.length)
  }
  const collisions = /** @type {any} */ (data).blockCollisionShapes
  const shapeIds = collisions.blocks[info.name]
  const shapes = collisions.shapes[Array.isArray(shapeIds) ? shapeIds[offset] : shapeIds]
  const isAir = /^(cave_|void_)?air$/.test(info.name)
  const isCube = `${shapes}` === '0,0,0,1,1,1'
  return { state, name: info.name, props, info, shapes, isAir, isCube }
}

/** @param {number} state */
function blockOf(state) {
  known[state] ??= describe(state)
  return known[state]
}

/**
 * The same block with some properties changed. Those it lacks, or cannot have, are passed over.
 * @param {Block} block @param {Props} changes
 */
function withProps(block, changes) {
  let offset = 0
  for (const { name, values } of propertiesOf(block.name)) {
    const wanted = values.indexOf(String(changes[name]))
    offset = offset * values.length + (wanted < 0 ? values.indexOf(block.props[name]) : wanted)
  }
  return blockOf(block.info.minStateId + offset)
}

/** @param {string} name @param {Props} [props] */
function blockNamed(name, props) {
  const block = blockOf(data.blocksByName[name].defaultState)
  return props ? withProps(block, props) : block
}

/** The id of a block's default state. @param {string} name */
const stateOf = (name) => blockNamed(name).state

/**
 * Remembers a small whole number for each state, for code that reads many blocks.
 * @param {(block: Block) => number | boolean} judge @returns {(state: number) => number}
 */
function perState(judge) {
  const table = new Int8Array(STATE_COUNT).fill(-1)
  return (state) => {
    if (table[state] < 0) table[state] = Number(judge(blockOf(state)))
    return table[state]
  }
}

const AIR = blockNamed('air')

const REPLACEABLE =
  /^(water|lava|(short|tall)_grass|(large_)?fern|dead_bush|(tall_)?seagrass|(soul_)?fire|vine|glow_lichen|(crimson|warped|hanging)_roots|nether_sprouts|light|structure_void|bubble_column)$/

/** Whether a placed or falling block simply takes this one's place. @param {Block} block */
const isReplaceable = ({ isAir, name, props }) =>
  isAir || REPLACEABLE.test(name) || (name === 'snow' && props.layers === '1')

/** @param {Block} block @returns {'water' | 'lava' | null} */
function fluidIn({ name, props }) {
  if (name === 'water' || name === 'lava') return name
  const soaked = props.waterlogged === 'true' || /^(kelp|(tall_)?seagrass|bubble_column)/.test(name)
  return soaked ? 'water' : null
}

/** What stays behind when a block is broken. @param {Block} block */
const remainsOf = (block) => (fluidIn(block) === 'water' ? blockNamed('water') : AIR)

module.exports = {
  AIR,
  blockOf,
  blockNamed,
  stateOf,
  perState,
  withProps,
  propertiesOf,
  isReplaceable,
  fluidIn,
  remainsOf,
}
