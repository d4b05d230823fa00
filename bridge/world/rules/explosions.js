// A blast hurts and throws what it can see, and breaks blocks along rays that their resistance stops.
const { Vec3 } = require('vec3')
const { fluidIn } = require('../data/blocks')
const { chance, random } = require('../data/chance')
const { data } = require('../data/registry')
const { DroppedItem } = require('../entities/dropped-item')
const { Living } = require('../entities/living')
const { Player } = require('../entities/player')
const { firstHit } = require('../entities/sight')
const { blockKey } = require('../geometry')
const { breakBlock } = require('./breaking')
const { hurt } = require('./damage')

const RAY_STEP = 0.3
const FLUID_RESISTANCE = 100
const HEARD_WITHIN = 64
const SIXTEENTHS = Array.from({ length: 16 }, (_, i) => (i / 15) * 2 - 1)
/** Through each point on the surface of a cube of 16 points a side. */
const RAYS = SIXTEENTHS.flatMap((x) =>
  SIXTEENTHS.flatMap((y) => SIXTEENTHS.map((z) => new Vec3(x, y, z))),
)
  .filter((ray) => ray.toArray().some((part) => Math.abs(part) === 1))
  .map((ray) => ray.unit().scale(RAY_STEP))
const EFFECTS = {
  explosionParticle: { type: 'explosion_emitter' },
  sound: { soundId: /** @type {any} */ (data).soundsByName['entity.generic.explode'].id },
}

/** @param {Game} game @param {Vec3} centre @param {number} power */
function blastedCells(game, centre, power) {
  /** @type {Map<string, Vec3>} */
  const cells = new Map()
  for (const ray of RAYS) {
    const point = centre.clone()
    for (let left = power * (0.7 + 0.6 * random()); left > 0; left -= 0.75 * RAY_STEP) {
      const block = game.block(point)
      if (!block.isAir) {
        const resistance = Math.max(
          block.info.resistance ?? 0,
          fluidIn(block) ? FLUID_RESISTANCE : 0,
        )
        left -= (resistance + 0.3) * RAY_STEP
        if (left > 0) cells.set(blockKey(point.floored()), point.floored())
      }
      point.add(ray)
    }
  }
  return cells.values()
}

/** The share of points in its box that have a free line to the centre. @param {Entity} entity @param {Vec3} centre */
function exposure(entity, centre) {
  const box = entity.box()
  const [xs, ys, zs] = [0, 1, 2].map((axis) => {
    const size = box[axis + 3] - box[axis]
    const parts = 2 * size + 1
    const margin = axis === 1 ? 0 : (1 - Math.floor(parts) / parts) / 2
    return Array.from({ length: parts + 1 }, (_, i) => box[axis] + margin + (size * i) / parts)
  })
  const points = xs.flatMap((x) => ys.flatMap((y) => zs.map((z) => new Vec3(x, y + 1e-6, z))))
  return points.filter((point) => !firstHit(entity.game, point, centre)).length / points.length
}

/** @param {Living} source @param {number} power */
function explode(source, power) {
  const { game } = source
  const centre = source.position.offset(0, 1e-6, 0)
  const cells = game.gamerules.mobGriefing ? blastedCells(game, centre, power) : []
  /** @type {Map<Entity, Vec3>} */
  const pushes = new Map()
  for (const entity of [...game.entities.values()]) {
    const nearness = 1 - entity.position.distanceTo(centre) / (2 * power)
    if (entity === source || nearness < 0) continue
    const impact = nearness * exposure(entity, centre)
    const damage = 7 * power * (impact * impact + impact) + 1
    if (entity instanceof DroppedItem && damage >= entity.health) entity.remove()
    if (!(entity instanceof Living)) continue
    hurt(entity, damage, { type: 'player_explosion', attacker: source })
    const push = entity.eyes.minus(centre).unit().scale(impact)
    if (entity instanceof Player) pushes.set(entity, push)
    else entity.velocity.add(push)
  }
  for (const cell of cells) breakBlock(game, cell, { drops: chance(1 / power) > 0 })
  for (const player of game.players) {
    if (player.position.distanceTo(centre) < HEARD_WITHIN)
      player.send('explosion', { ...centre, playerKnockback: pushes.get(player), ...EFFECTS })
  }
}

module.exports = { explode }
