const { blockNamed } = require('../data/blocks')
const { between, chance, pickOne } = require('../data/chance')
const { dropFromBlock } = require('../entities/dropped-item')
const { useUp } = require('../entities/inventory')
const { isUnripeBush } = require('./berry-bushes')
const { isUnripeCocoa } = require('./cocoa')
const { isGrowing, ripen } = require('./crops')
const { advanceSapling, isSapling } = require('./saplings')

const TALL_FLOWER = /^(sunflower|lilac|rose_bush|peony)$/
const SOWING_TRIES = 128

/** Each try wanders further from the clicked block. @param {Game} game @param {Vec3} position */
function sowMeadow(game, position) {
  for (let tries = 0; tries < SOWING_TRIES; tries++) {
    const cell = position.offset(0, 1, 0)
    const isOnGrass = () => game.blockBeside(cell, 'down').name === 'grass_block'
    for (let step = 0; step < Math.floor(tries / 16) && isOnGrass(); step++) {
      cell.translate(
        between(-1, 1),
        Math.trunc((between(-1, 1) * between(0, 2)) / 2),
        between(-1, 1),
      )
    }
    const plant = chance(1 / 8) ? pickOne(['dandelion', 'poppy']) : 'short_grass'
    if (isOnGrass() && game.block(cell).isAir) game.setBlock(cell, blockNamed(plant))
  }
}

/** @param {Game} game @param {Vec3} position @param {Block} block @returns {boolean} whether it took it */
function fertilise(game, position, block) {
  const { name, props } = block
  if (isGrowing(block)) {
    ripen(game, position, block, Math.floor(between(2, 5) / (name === 'beetroots' ? 3 : 1)))
  } else if (isUnripeBush(block) || isUnripeCocoa(block)) {
    game.setProps(position, { age: Number(props.age) + 1 })
  } else if (isSapling(block)) {
    if (chance(0.45)) advanceSapling(game, position, block)
  } else if (TALL_FLOWER.test(name)) {
    dropFromBlock(game, position, { name, count: 1 })
  } else if (name === 'grass_block' && game.blockBeside(position, 'up').isAir) {
    sowMeadow(game, position)
  } else return false
  return true
}

/** @param {Game} game */
function install(game) {
  game.itemUses.push(({ player, position, block, slot }) => {
    const isTaken = player.inventory[slot]?.name === 'bone_meal' && fertilise(game, position, block)
    if (isTaken) useUp(player, slot)
    return isTaken
  })
}

module.exports = { install }
