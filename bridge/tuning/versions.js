// The releases of the libraries whose internals are patched. Check a library's patches against its
// new source before raising its number here.

const CHECKED_VERSIONS = {
  'minecraft-data': '3.119.0',
  'minecraft-protocol': '1.68.0',
  mineflayer: '4.39.0',
  'mineflayer-pathfinder': '2.4.5',
  'prismarine-physics': '1.11.1',
  protodef: '1.19.0',
  'protodef-validator': '1.5.0',
  yggdrasil: '1.8.0',
}

/** @typedef {keyof typeof CHECKED_VERSIONS} Library */

/**
 * @param {Library[]} names
 * @returns {string} which of them are installed in another version, in words; empty if none is
 */
function versionMismatches(names) {
  return names
    .map((name) => [name, installedVersion(name), CHECKED_VERSIONS[name]])
    .filter(([, installed, checked]) => installed !== checked)
    .map(([name, installed, checked]) => `${name} is ${installed}, not ${checked}`)
    .join('; ')
}

/** @param {string} name */
function installedVersion(name) {
  try {
    return require(`${name}/package.json`).version
  } catch {
    return 'of an unknown version'
  }
}

/** Unlike a speed-up, a bot's fixes to physics, packets and chat stay on: it cannot play without. */
function warnOfUncheckedLibraries() {
  const mismatch = versionMismatches(/** @type {Library[]} */ (Object.keys(CHECKED_VERSIONS)))
  if (mismatch) console.error(`The bot's fixes to its libraries may not work: ${mismatch}.`)
}

module.exports = { CHECKED_VERSIONS, versionMismatches, warnOfUncheckedLibraries }
