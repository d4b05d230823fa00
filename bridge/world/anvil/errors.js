const { StartError } = require('../log')

/** A reason why a save cannot be played, with what the user can do about it. */
class SaveError extends StartError {}

const UPGRADE =
  'Open a copy of it in Minecraft 1.18 or later with Edit, Optimize World (on a server, --forceUpgrade)'

/** @param {string} save @param {string} [version] */
const tooOld = (save, version) =>
  `${save} was saved by ${version ? `Minecraft ${version}` : 'an old Minecraft'}, and saves from before 1.18 cannot be read. ${UPGRADE}, and name that copy.`

module.exports = { SaveError, UPGRADE, tooOld }
