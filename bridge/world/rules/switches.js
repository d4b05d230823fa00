// Levers and buttons move, although there is no redstone for them to power.

/** @param {Block} block */
const isButton = ({ name }) => name.endsWith('_button')

/** @param {Game} game */
function install(game) {
  game.blockUses.push(({ position, block }) => {
    if (block.name === 'lever') game.setProps(position, { powered: block.props.powered !== 'true' })
    else if (!isButton(block)) return false
    else if (block.props.powered !== 'true') {
      game.setProps(position, { powered: true })
      game.updates.schedule(position, block.name.includes('stone') ? 20 : 30)
    }
    return true
  })
  game.updates.onDue(isButton, (position) => game.setProps(position, { powered: false }))
}

module.exports = { install }
