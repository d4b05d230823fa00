const assert = require('node:assert/strict')
const { spawnSync } = require('node:child_process')
const path = require('node:path')
const { test } = require('node:test')
const { CHECKED_VERSIONS } = require('../../bridge/tuning/versions')

const BRIDGE = path.join(__dirname, '../../bridge')
const ALL = ['codecs', 'hot-paths', 'lazy-loading']

/** Runs `code` in a new Node, where the packages in `versions` claim to be those versions. */
function run(code, { versions = {}, setting = 'on' }) {
  const script = `
    for (const [name, version] of Object.entries(${JSON.stringify(versions)})) {
      require(name + '/package.json').version = version
    }
    ${code}`
  const env = { ...process.env, MINEFLEET_TUNING: setting }
  return spawnSync(process.execPath, ['-e', script], { cwd: BRIDGE, env, encoding: 'utf8' })
}

function tune(options = {}) {
  const code = `
    require('./tuning')
    const isLoaded = (name) => require.resolve('./tuning/' + name) in require.cache
    console.log(JSON.stringify(${JSON.stringify(ALL)}.filter(isLoaded)))`
  const { stdout, stderr } = run(code, options)
  return { applied: JSON.parse(stdout), log: stderr }
}

test('the patches were checked against the versions in the lock file', () => {
  const { packages } = require('../../bridge/package-lock.json')
  for (const [name, version] of Object.entries(CHECKED_VERSIONS)) {
    assert.equal(packages[`node_modules/${name}`].version, version, `check the patches of ${name}`)
  }
  assert.deepEqual(tune(), { applied: ALL, log: '' })
})

test('only the patches of a package in another version are skipped', () => {
  const { applied, log } = tune({ versions: { protodef: '9.0.0' } })
  assert.deepEqual(applied, ['lazy-loading'])
  for (const patch of ['codecs', 'hot-paths']) {
    assert.match(log, new RegExp(`Skipped .*${patch}.js: protodef is 9.0.0, not 1\\.`))
  }
  assert.deepEqual(tune({ versions: { yggdrasil: '9.0.0' } }).applied, ['codecs', 'hot-paths'])
})

test('the off switch is read in its usual spellings', () => {
  for (const setting of ['off', 'OFF', '0', 'false']) {
    assert.deepEqual(tune({ setting }), { applied: [], log: 'Tuning is off (MINEFLEET_TUNING).\n' })
  }
})

test('a bot warns when a library that it fixes has another version', () => {
  const { stderr } = run("require('./bot/main')", { versions: { 'prismarine-physics': '9.0.0' } })
  assert.match(stderr, /fixes to its libraries may not work: prismarine-physics is 9.0.0/)
})
