/**
 * The game answers each request, also from a dead player, with the statistics that have changed
 * since the last one. This world keeps none.
 * @param {Game} game
 */
function install(game) {
  game.onPacket('client_command', (player, { actionId }) => {
    if (actionId === 'request_stats') player.send('statistics', { entries: [] })
  })
}

module.exports = { install }
