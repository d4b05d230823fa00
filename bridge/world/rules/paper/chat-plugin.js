// A chat plugin, as most Paper servers have one. It cancels each line and sends its own version as
// a system message, which names no sender.

/** @param {Player} player @param {string} message */
function sendFormatted(player, message) {
  const { game, name } = player
  if (!game.muted.has(name.toLowerCase())) return game.announce(`[Member] ${name}: ${message}`)
  game.announce(`You are muted, ${name}, so nobody saw: ${message}`, [player])
}

module.exports = { sendFormatted }
