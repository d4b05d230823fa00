// Sweet berry bushes grow, give berries to a click, and prick whoever moves in them.
const { between, chance } = require('../data/chance')
const { dropFromBlock } = require('../entities/dropped-item')
const { touching } = require('../entities/physics')
const { cellsIn, grown } = require('../geometry')
const { hurt } = require('./damage')
const { isLitForPlants } = require('./light')

const BUSH = 'sweet_berry_bush'
const RIPE = 3
const LEAST_MOVE = 0.003

/** @param {Block} block */
const isUnripeBush = ({ name, props }) => name === BUSH && Number(props.age) < RIPE

/** @param {Living} being @param {Vec3} motion */
function prick(being, motion) {
  if (Math.max(Math.abs(motion.x), Math.abs(motion.z)) < LEAST_MOVE) return
  if (!touching(being).has(BUSH)) return
  const isThorny = cellsIn(grown(being.box(), -0.001))
    .map((cell) => being.game.block(cell))
    .some(({ name, props }) => name === BUSH && props.age !== '0')
  if (isThorny) hurt(being, 1, { type: BUSH })
}

/** @param {Game} game */
function install(game) {
  game.updates.onRandomTick(isUnripeBush, (position, { props }) => {
    if (chance(1 / 5) && isLitForPlants(game, position.offset(0, 1, 0)))
      game.setProps(position, { age: Number(props.age) + 1 })
  })
  game.blockUses.push(({ player, position, block, slot }) => {
    const age = Number(block.props.age)
    if (block.name !== BUSH || age < 2) return false
    if (age < RIPE && player.inventory[slot]?.name === 'bone_meal') return false
    dropFromBlock(game, position, { name: 'sweet_berries', count: between(1, 2) + +(age === RIPE) })
    game.setProps(position, { age: 1 })
    return true
  })
  game.on('moved', prick)
  game.everyLivingTick((being) => being.type !== 'player' && prick(being, being.velocity))
}

module.exports = { install, isUnripeBush }
