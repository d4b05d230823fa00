const { chance } = require('../data/chance')

/** @param {Block} block */
const isUnripeCocoa = ({ name, props }) => name === 'cocoa' && Number(props.age) < 2

/** @param {Game} game */
function install(game) {
  game.updates.onRandomTick(isUnripeCocoa, (position, { props }) => {
    if (chance(1 / 5)) game.setProps(position, { age: Number(props.age) + 1 })
  })
}

module.exports = { install, isUnripeCocoa }
