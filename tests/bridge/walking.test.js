const assert = require('node:assert/strict')
const { test } = require('node:test')
const { Course, Walker, stateOf } = require('./course')
const { randomCourse } = require('./random-courses')

const COURSES = Number(process.env.COURSES ?? 500)
const SAFE_FALL = 3

test('what the route search accepts, the bot walks at the first try and unhurt', () => {
  const failures = []
  let steps = 0
  for (let seed = 0; seed < COURSES; seed++) {
    const { course, start, pick } = randomCourse(seed)
    const walker = new Walker(course, start)
    walker.tick()
    walker.tick()
    const goal = pick(walker.reachable().slice(1).slice(-6))
    const { outcome, cells, reached } = walker.walk(goal)
    const { position } = walker.bot.entity
    const isThere = Math.hypot(position.x - goal.x - 0.5, position.z - goal.z - 0.5) < 0.5
    steps += cells.length
    if (outcome !== 'arrived' || !isThere || walker.longestFall > SAFE_FALL + 1e-6) {
      failures.push(`seed ${seed}: ${outcome} at ${position}, before ${cells[reached]}`)
    }
  }
  assert.deepEqual(failures, [])
  assert.ok(steps > 3 * COURSES, `the courses are too short to show anything: ${steps} steps`)
})

test('a gap is jumped from any run-up, also onto a single block', () => {
  for (const width of [1, 2]) {
    for (const runUp of [0, 1, 2, 5]) {
      const course = new Course()
      const landing = runUp + width + 1
      for (let x = 0; x <= landing + 1; x++) {
        const bottom = x <= runUp || x === landing ? 64 : 61
        for (let y = bottom; y < 67; y++) course.set(x, y, 0, stateOf('air'))
      }
      const walker = new Walker(course, [0.5, 64, 0.5])
      walker.tick()
      const { outcome } = walker.walk(walker.reachable().find(({ x }) => x === landing))
      assert.deepEqual([width, runUp, outcome], [width, runUp, 'arrived'])
    }
  }
})
