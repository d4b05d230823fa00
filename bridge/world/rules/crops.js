// Crops, and the stems of melons and pumpkins, grow faster on wet farmland and in rows.
const { blockNamed } = require('../data/blocks')
const { chance, pickOne, random } = require('../data/chance')
const { FACES, SIDES } = require('../geometry')
const { breakBlock } = require('./breaking')
const { isLitForPlants } = require('./light')
const { isSoil } = require('./support')

/** @type {Record<string, number>} */
const RIPE_AGES = {
  wheat: 7,
  carrots: 7,
  potatoes: 7,
  beetroots: 3,
  melon_stem: 7,
  pumpkin_stem: 7,
}
const LIGHT_TO_LIVE = 8
const AROUND = [-1, 0, 1].flatMap((dx) => [-1, 0, 1].map((dz) => [dx, dz]))

/** @param {Block} block */
const isCrop = ({ name }) => name in RIPE_AGES

/** @param {Block} block */
const isGrowing = ({ name, props }) => Number(props.age) < RIPE_AGES[name]

/** From 0.5 to 10. @param {Game} game @param {Vec3} position @param {string} name */
function growthSpeed(game, position, name) {
  let speed = 1
  for (const [dx, dz] of AROUND) {
    const soil = game.block(position.offset(dx, -1, dz))
    if (soil.name === 'farmland')
      speed += (soil.props.moisture === '0' ? 1 : 3) / (dx || dz ? 4 : 1)
  }
  const alike = AROUND.filter(([dx, dz]) => game.block(position.offset(dx, 0, dz)).name === name)
  const isCrowded = alike.some(([dx]) => dx) && alike.some(([, dz]) => dz)
  return isCrowded ? speed / 2 : speed
}

/** @param {Game} game @param {Vec3} position @param {Block} stem */
function bearFruit(game, position, stem) {
  const facing = pickOne(SIDES)
  const place = position.plus(FACES[facing])
  if (!game.block(place).isAir || !isSoil(game.blockBeside(place, 'down'))) return
  game.setBlock(place, blockNamed(stem.name.replace('_stem', '')))
  game.setBlock(position, blockNamed(`attached_${stem.name}`, { facing }))
}

/** @param {Game} game @param {Vec3} position @param {Block} crop @param {number} stages */
function ripen(game, position, { name, props }, stages) {
  game.setProps(position, { age: Math.min(RIPE_AGES[name], Number(props.age) + stages) })
}

/** @param {Game} game */
function install(game) {
  game.updates.onRandomTick(
    (block) => isGrowing(block) || (isCrop(block) && block.name.endsWith('_stem')),
    (position, block) => {
      if (block.name === 'beetroots' && chance(1 / 3)) return
      const odds = Math.floor(25 / growthSpeed(game, position, block.name) + 1)
      if (random() * odds >= 1 || !isLitForPlants(game, position)) return
      if (isGrowing(block)) ripen(game, position, block, 1)
      else bearFruit(game, position, block)
    },
  )
  game.updates.onChange(
    (block) => isCrop(block) && !block.name.endsWith('_stem'),
    (position, _, from) => {
      if (from && !isLitForPlants(game, position, LIGHT_TO_LIVE)) breakBlock(game, position)
    },
  )
  game.updates.onChange(
    ({ name }) => name.startsWith('attached_'),
    (position, { name, props }, from) => {
      const stem = name.replace('attached_', '')
      if (from === props.facing && `${game.blockBeside(position, from).name}_stem` !== stem)
        game.setBlock(position, blockNamed(stem, { age: 7 }))
    },
  )
}

module.exports = { install, isGrowing, ripen }
