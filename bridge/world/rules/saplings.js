// A sapling in the light takes two steps to become a tree, if the trunk has room.
const { blockNamed, blockOf, isReplaceable } = require('../data/blocks')
const { chance, random } = require('../data/chance')
const { TREE_KINDS, treeShape } = require('../terrain/tree-shapes')
const { brightnessAt } = require('./light')

const LIGHT_TO_GROW = 9
const SQUARE = [0, 1].flatMap((dx) => [0, 1].map((dz) => [dx, dz]))

/** @param {Block} block */
const isSapling = ({ name }) => TREE_KINDS.some((kind) => name === `${kind}_sapling`)

/** The north-west one of four saplings in a square. @param {Game} game @param {Vec3} position @param {string} name */
function cornerOfFour(game, position, name) {
  return SQUARE.map(([dx, dz]) => position.offset(-dx, 0, -dz)).find((corner) =>
    SQUARE.every(([dx, dz]) => game.block(corner.offset(dx, 0, dz)).name === name),
  )
}

/** @param {Game} game @param {Vec3} position @param {Block} sapling */
function advanceSapling(game, position, { name, props }) {
  if (props.stage === '0') return game.setProps(position, { stage: 1 })
  const kind = name.replace('_sapling', '')
  const foot = kind === 'dark_oak' ? cornerOfFour(game, position, name) : position
  if (!foot) return
  const parts = treeShape(kind, random()).map(({ dx, dy, dz, state, isLog }) => {
    const cell = foot.offset(dx, dy, dz)
    const there = game.block(cell)
    const givesWay = isReplaceable(there) || (isLog && /_(leaves|sapling)$/.test(there.name))
    return { cell, state, isLog, givesWay }
  })
  if (parts.some(({ isLog, givesWay }) => isLog && !givesWay)) return
  for (const { cell, state, givesWay } of parts) if (givesWay) game.setBlock(cell, blockOf(state))
  game.setBlock(foot.offset(0, -1, 0), blockNamed('dirt'))
}

/** @param {Game} game */
function install(game) {
  game.updates.onRandomTick(isSapling, (position, block) => {
    if (!chance(1 / 7)) return
    if (brightnessAt(game, position.offset(0, 1, 0), LIGHT_TO_GROW) >= LIGHT_TO_GROW)
      advanceSapling(game, position, block)
  })
}

module.exports = { install, advanceSapling, isSapling }
