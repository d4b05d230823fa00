// Which block an item becomes, and which way it is turned.

/** @import { Block, BlockUse, Vec3 } from '../types' */
const { blockNamed, withProps } = require('../data/blocks')
const { data } = require('../data/registry')
const { FACES, OPPOSITE, SIDES, sideOfYaw, turn } = require('../geometry')

/** @type {Record<string, string>} */
const RENAMED = {
  wheat_seeds: 'wheat',
  beetroot_seeds: 'beetroots',
  melon_seeds: 'melon_stem',
  pumpkin_seeds: 'pumpkin_stem',
  carrot: 'carrots',
  potato: 'potatoes',
  sweet_berries: 'sweet_berry_bush',
  redstone: 'redstone_wire',
  string: 'tripwire',
}
const FACES_AWAY = /_(door|bed|stairs|fence_gate)$|campfire$|^observer$/

/** @param {string} item @returns {string | null} */
function blockOfItem(item) {
  // The harvested wheat shares its name with the crop, but cannot be planted.
  return RENAMED[item] ?? (item !== 'wheat' && item in data.blocksByName ? item : null)
}

/** @param {string} name @param {BlockUse} use */
function facingOf(name, { player, face }) {
  const looking = sideOfYaw(player.yaw)
  if (FACES_AWAY.test(name)) return looking
  if (name.endsWith('_trapdoor') && SIDES.includes(face)) return face
  if (/shulker_box$|_rod$/.test(name)) return face
  const upright =
    /^(barrel|dispenser|dropper|(sticky_)?piston)$/.test(name) && Math.abs(player.pitch) > 45
  if (upright) return player.pitch > 0 ? 'up' : 'down'
  return OPPOSITE[looking]
}

/** A door hinges away from a door beside it, else on the side that was clicked. @param {BlockUse} use @param {Vec3} position */
function hingeOf({ player, cursor }, position) {
  const right = FACES[turn(sideOfYaw(player.yaw), 1)]
  if (player.game.block(position.minus(right)).name.endsWith('_door')) return 'right'
  if (player.game.block(position.plus(right)).name.endsWith('_door')) return 'left'
  return cursor.offset(-0.5, 0, -0.5).dot(right) > 0 ? 'right' : 'left'
}

/**
 * The states that a click could place, best first. The first that has support is used.
 * @param {string} name @param {BlockUse} use @param {Vec3} position @returns {Block[]}
 */
function candidateStates(name, use, position) {
  const { player, face, cursor } = use
  const sideways = SIDES.includes(face)
  const half = face === 'down' || (sideways && cursor.y > 0.5) ? 'top' : 'bottom'
  const replaced = player.game.block(position)
  const block = blockNamed(name, {
    facing: facingOf(name, use),
    axis: 'xyz'[FACES[face].toArray().findIndex(Boolean)],
    half,
    type: half,
    hinge: hingeOf(use, position),
    persistent: true,
    waterlogged: replaced.name === 'water' && replaced.props.level === '0',
  })
  if (block.props.face) {
    return [
      withProps(
        block,
        sideways ? { face: 'wall', facing: face } : { face: face === 'up' ? 'floor' : 'ceiling' },
      ),
    ]
  }
  const wallName = name === 'ladder' ? name : name.replace(/(torch|sign|banner)$/, 'wall_$1')
  if (name !== 'ladder' && (wallName === name || !(wallName in data.blocksByName))) return [block]
  const onWalls = (sideways ? [face, ...SIDES] : SIDES).map((facing) =>
    blockNamed(wallName, { facing }),
  )
  if (name === 'ladder') return onWalls
  return sideways ? [onWalls[0], block, ...onWalls] : [block, ...onWalls]
}

module.exports = { blockOfItem, candidateStates }
