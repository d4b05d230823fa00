// Rooms of uneven ground, strewn with blocks that do not fill their cells.
const { Block, Course, registry, stateOf } = require('./course')

const [LENGTH, WIDTH, HEIGHT] = [7, 3, 7]
const FLOOR = 64

/** Every state with a partial shape, by family, so that stairs do not outnumber the rest. */
const PARTIAL = Object.values(
  Object.groupBy(
    registry.blocksArray.flatMap(({ minStateId, maxStateId }) =>
      Array.from({ length: maxStateId - minStateId + 1 }, (_, i) =>
        Block.fromStateId(minStateId + i, 0),
      ).filter(
        ({ name, shapes, isWaterlogged }) =>
          shapes.length && shapes.join() !== '0,0,0,1,1,1' && !isWaterlogged && !/_door/.test(name),
      ),
    ),
    ({ name }) =>
      name
        .replace(/^potted_.*/, 'pot')
        .split('_')
        .at(-1),
  ),
)
const COMMON = PARTIAL.filter(([{ name }]) =>
  /slab|stairs|snow|trapdoor|carpet|path|ladder|fence|gate/.test(name),
)

function randomFrom(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1)
  return (limit) => {
    state = Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) + 0x297a2d39
    return (state >>> 8) % limit
  }
}

function randomCourse(seed) {
  const random = randomFrom(seed)
  const pick = (list) => list[random(list.length)]
  const partial = () => pick(pick(random(3) ? COMMON : PARTIAL)).stateId
  const course = new Course()
  const hasWater = !random(4)
  for (let x = 0; x < LENGTH; x++) {
    for (let z = 0; z < WIDTH; z++) {
      const ground = FLOOR + (x ? pick([0, 0, 0, 0, 1, 1, -1, -2, 2]) : 0)
      const roof = x && !random(3) ? ground + 2 + random(2) : FLOOR + HEIGHT
      for (let y = ground; y < roof; y++) {
        course.set(x, y, z, stateOf(hasWater && y < FLOOR ? 'water' : 'air'))
      }
      if (!x) continue
      const facing = pick(['north', 'south', 'east', 'west'])
      if (!random(12) && !(hasWater && ground < FLOOR)) {
        const door = { facing, hinge: pick(['left', 'right']), open: !random(2) }
        course.set(x, ground, z, stateOf('oak_door', { ...door, half: 'lower' }))
        course.set(x, ground + 1, z, stateOf('oak_door', { ...door, half: 'upper' }))
      } else if (!random(12) && !hasWater) {
        for (let y = ground; y < ground + 1 + random(4); y++) {
          course.set(x, y, z, stateOf('ladder', { facing }))
        }
      } else {
        if (!random(10)) course.set(x, ground - 1, z, stateOf(pick(['ice', 'soul_sand', 'mud'])))
        if (random(2) && !(hasWater && ground < FLOOR)) course.set(x, ground, z, partial())
        if (!random(5) && !hasWater) course.set(x, ground + 1 + random(2), z, partial())
      }
    }
  }
  return { course, start: [0.5, FLOOR, 1.5], pick }
}

module.exports = { randomCourse }
