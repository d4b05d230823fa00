// Makes the Minecraft libraries cheaper without changing what they do. Require it before them.
// MINEFLEET_TUNING=off leaves them as published, to tell a fault of ours from one of theirs.
const { versionMismatches } = require('./versions')

/** Each patch, and the packages that it changes. @type {Record<string, import('./versions').Library[]>} */
const PATCHES = {
  'lazy-loading': ['minecraft-data', 'minecraft-protocol', 'protodef-validator', 'yggdrasil'],
  'hot-paths': ['minecraft-data', 'protodef'],
  codecs: ['protodef'],
}

if (/^(off|0|false|no)$/i.test(process.env.MINEFLEET_TUNING ?? '')) {
  console.error('Tuning is off (MINEFLEET_TUNING).')
} else {
  for (const [patch, packages] of Object.entries(PATCHES)) {
    const mismatch = versionMismatches(packages)
    if (!mismatch) require(`./${patch}`)
    else console.error(`Skipped the speed-up in bridge/tuning/${patch}.js: ${mismatch}.`)
  }
}
