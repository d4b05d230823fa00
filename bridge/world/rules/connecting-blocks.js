// Fences, walls and panes reach out to their neighbours. Bare posts would leave gaps to walk through.

const { FACES, OPPOSITE, SIDES, turn } = require('../geometry')
const { stairShape } = require('./stair-shape')
const { isSturdy } = require('./support')

const NEVER_LINKED = /^(barrier|(carved_)?pumpkin|jack_o_lantern|melon)$|shulker_box$/

/** @param {Block} block */
function familyOf({ name }) {
  if (name.endsWith('_fence')) return name === 'nether_brick_fence' ? 'brick fence' : 'fence'
  if (name.endsWith('_wall')) return 'wall'
  return name.endsWith('_pane') || name === 'iron_bars' ? 'pane' : null
}

/** @param {Block} block @param {Block} other @param {string} side where `other` stands */
function linksTo(block, other, side) {
  const [own, theirs] = [familyOf(block), familyOf(other)]
  if (theirs) return own === theirs || [own, theirs].sort().join() === 'pane,wall'
  if (other.name.endsWith('_fence_gate'))
    return own !== 'pane' && FACES[other.props.facing].dot(FACES[side]) === 0
  return !NEVER_LINKED.test(other.name) && isSturdy(other, OPPOSITE[side])
}

/** @param {Game} game */
function install(game) {
  game.updates.onChange(
    ({ name }) => name.endsWith('_stairs'),
    (position, block, from) => {
      if (from === 'up' || from === 'down') return
      game.setProps(position, { shape: stairShape(game, position, block) })
    },
  )
  game.updates.onChange(
    ({ name }) => name.endsWith('_fence_gate'),
    (position, block) => {
      const ends = [1, -1].map((by) => game.blockBeside(position, turn(block.props.facing, by)))
      game.setProps(position, { in_wall: ends.map(familyOf).includes('wall') })
    },
  )
  game.updates.onChange(familyOf, (position, block) => {
    const links = SIDES.map((side) => linksTo(block, game.blockBeside(position, side), side))
    const [linked, loose] = familyOf(block) === 'wall' ? ['low', 'none'] : ['true', 'false']
    const arms = Object.fromEntries(SIDES.map((side, i) => [side, links[i] ? linked : loose]))
    const straight = links.includes(true) && links[0] === links[2] && links[1] === links[3]
    game.setProps(position, { ...arms, up: !straight })
  })
}

module.exports = { install }
