const assert = require('node:assert/strict')
const { createHash } = require('node:crypto')
const { test } = require('node:test')
const { blockOf } = require('../../bridge/world/data/blocks')
const { wilds } = require('../../bridge/world/terrain/wilds')

const statesOf = (column) =>
  column.flatMap((section) => (typeof section === 'number' ? [section] : [...new Set(section)]))

function survey(generator, step, count) {
  const span = Array.from({ length: count }, (_, i) => (i - count / 2) * step)
  return span.flatMap((x) => span.map((z) => generator.column(x, z)))
}

test('a seed keeps its terrain, since a saved world holds only what has changed', () => {
  const hash = createHash('sha256')
  for (const section of survey(wilds(1), 9, 6).flat()) hash.update(String(section))
  assert.equal(hash.digest('hex').slice(0, 16), '7ed76c0773e1f653')
})

test('wilds has several woods, plants to live on, clay and ore, and monsters spawn', () => {
  const generator = wilds(2)
  const states = new Set(survey(generator, 5, 22).flatMap(statesOf))
  const names = new Set([...states].map((state) => blockOf(state).name))
  assert.ok([...names].filter((name) => name.endsWith('_log')).length >= 5)
  for (const name of 'sugar_cane pumpkin brown_mushroom clay wheat poppy iron_ore'.split(' '))
    assert.ok(names.has(name), name)
  assert.equal(generator.gamerules.doMobSpawning, true)
})
