// Prints the practice world's recipes, and its average drops in the cases that a JSON file lists.
const { readFileSync } = require('node:fs')
const { createRequire } = require('node:module')

const [directory, file] = process.argv.slice(2)
const load = createRequire(`${directory}/`)
const { dropsOf } = load('./world/data/block-drops')
const { lootOf } = load('./world/data/mob-drops')
const { allRecipes } = load('./world/data/recipes')
const { FURNACES } = load('./world/data/smelting')

function average({ kind, name, state, tool, enchantments, by_player, rolls }) {
  const totals = {}
  for (let roll = 0; roll < rolls; roll++) {
    const stacks =
      kind === 'blocks'
        ? dropsOf({ name, props: state }, tool ? { name: tool, count: 1, enchantments } : null)
        : lootOf(name, by_player)
    for (const stack of stacks) totals[stack.name] = (totals[stack.name] ?? 0) + stack.count
  }
  return Object.fromEntries(Object.entries(totals).map(([item, total]) => [item, total / rolls]))
}

const drops = JSON.parse(readFileSync(file, 'utf8')).map(average)
const tables = { drops, recipes: allRecipes(), furnaces: FURNACES }
console.log(JSON.stringify(tables, (_, value) => (value instanceof Set ? [...value] : value)))
