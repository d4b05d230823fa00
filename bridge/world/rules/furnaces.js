// Furnaces, smokers and blast furnaces.

const { leftoverOf } = require('../data/recipes')
const { FURNACES, fuelTicks } = require('../data/smelting')
const { less, stackLimit } = require('../data/stacks')
const { translate } = require('../data/text')
const { Menu, otherRow, playerSlots, range } = require('../windows/menu')
const { openMenu } = require('../windows/opening')
const { canKeepOpen, containerAt } = require('./containers')

const [INPUT, FUEL, OUTPUT] = [0, 1, 2]

/** @param {Container} furnace */
const cookTicks = ({ name }) => 200 / FURNACES[name].speed

/** @param {Container} furnace */
function heatOf(furnace) {
  furnace.heat ??= { fuelLeft: 0, fuelTotal: 0, cooked: 0, input: null }
  return furnace.heat
}

/** The output slot after one more item, or null if none can be smelted. @param {Container} furnace @returns {Stack | null} */
function nextOutput({ name, items }) {
  const product = FURNACES[name].products[items[INPUT]?.name ?? '']
  const output = items[OUTPUT] ?? { name: product, count: 0 }
  if (!product || output.name !== product || output.count >= stackLimit(output)) return null
  return { name: product, count: output.count + 1 }
}

/** @param {Game} game @param {Container} furnace */
function burn(game, furnace) {
  const { items, position } = furnace
  const heat = heatOf(furnace)
  const wasLit = heat.fuelLeft > 0
  const input = items[INPUT]?.name ?? null
  if (input !== heat.input) Object.assign(heat, { input, cooked: 0 })
  if (wasLit) heat.fuelLeft--
  const output = nextOutput(furnace)
  const fuel = items[FUEL]
  if (heat.fuelLeft === 0 && output && fuel) {
    heat.fuelLeft = heat.fuelTotal = Math.floor(fuelTicks(fuel.name) / FURNACES[furnace.name].speed)
    if (heat.fuelLeft > 0) items[FUEL] = less(fuel, 1) ?? leftoverOf(fuel)
  }
  const lit = heat.fuelLeft > 0
  if (!lit) heat.cooked = Math.max(0, heat.cooked - 2)
  else if (!output) heat.cooked = 0
  else if (++heat.cooked >= cookTicks(furnace)) {
    heat.cooked = 0
    items[OUTPUT] = output
    items[INPUT] = less(items[INPUT], 1)
  }
  if (lit !== wasLit) game.setProps(position, { lit })
}

/** @param {Player} player @param {Container} furnace */
function open(player, furnace) {
  const { name, items } = furnace
  const fitsFuelSlot = (/** @type {Stack} */ { name }) => fuelTicks(name) > 0 || name === 'bucket'
  const slots = [
    { items, index: INPUT },
    { items, index: FUEL, accepts: fitsFuelSlot },
    { items, index: OUTPUT, accepts: () => false },
    ...playerSlots(player),
  ]
  const menu = new Menu(player, slots, (index, stack) => {
    if (index === OUTPUT) return range(3, 39).reverse()
    if (index < OUTPUT) return range(3, 39)
    if (stack.name in FURNACES[name].products) return [INPUT]
    return fuelTicks(stack.name) > 0 ? [FUEL] : otherRow(index, 3)
  })
  menu.stillValid = () => canKeepOpen(player, furnace)
  menu.properties = () => {
    const { fuelLeft, fuelTotal, cooked } = heatOf(furnace)
    return [fuelLeft, fuelTotal, cooked, cookTicks(furnace)]
  }
  openMenu(menu, name, translate(`container.${name}`))
}

/** @param {Game} game */
function install(game) {
  game.blockUses.push(({ player, position, block }) => {
    const furnace = block.name in FURNACES && containerAt(game, position)
    if (furnace) open(player, furnace)
    return Boolean(furnace)
  })
  game.everyWorldTick(() => {
    for (const container of game.containers.values()) {
      if (container.name in FURNACES && game.isLoaded(container.position)) burn(game, container)
    }
  })
}

module.exports = { install, heatOf, cookTicks }
