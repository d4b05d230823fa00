// Finds the speaker in a line that the server has already formatted, as chat plugins do.

const VANILLA = /^<(\w+)> (.*)$/s
/** What comes before the first separator, outside of brackets, and what comes after it. */
const FORMATTED = /^((?:\[[^\]]*\]|[^[])*?)(?::|>|»|›|→|➤|▶) (.*)$/s
/** A rank may stand beside the name. More words than that make a sentence of the server's. */
const MOST_WORDS = 2

/**
 * @param {string} label such as `[Admin] alice`
 * @param {Map<string, string>} players user names, by each name that the player list shows
 */
function playerIn(label, players) {
  const words = wordsOf(label)
  if (words.length > MOST_WORDS) return undefined
  return words.map((word) => players.get(word)).findLast(Boolean)
}

/** Without the tags in square brackets. @param {string} label @returns {string[]} */
const wordsOf = (label) => label.replace(/\[[^\]]*\]/g, ' ').match(/[\p{L}\p{N}_]+/gu) ?? []

/**
 * @param {string} line
 * @param {Map<string, string>} players
 * @returns {{from: string, text: string, guessedFrom?: string} | undefined} nothing when it is no
 *   player's line. Ranks and nicknames can pose as names, so a guess comes with its whole line.
 */
function parseChatLine(line, players) {
  const [, name, said] = VANILLA.exec(line) ?? []
  if (name) return { from: name, text: said }
  const [, label, text] = FORMATTED.exec(line) ?? []
  const from = label && playerIn(label, players)
  return from ? { from, text, guessedFrom: line } : undefined
}

module.exports = { parseChatLine, playerIn, wordsOf }
