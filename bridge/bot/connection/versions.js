const minecraftData = require('minecraft-data')

/**
 * A release that has data of its own and speaks this one's protocol. For a release that has none,
 * such as 1.21.7, the library would take the data of 1.21, which the server refuses.
 * @param {string} version
 */
function withSameProtocol(version) {
  const releases = minecraftData.versionsByMinecraftVersion.pc
  const protocol = releases[version]?.version
  const known = minecraftData.supportedVersions.pc
  if (protocol === undefined || known.includes(version)) return version
  return known.findLast((other) => releases[other]?.version === protocol) ?? version
}

module.exports = { withSameProtocol }
