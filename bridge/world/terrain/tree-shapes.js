// The shapes of the trees that `wilds` has and that saplings grow into. Saved worlds depend on them.
const { blockNamed } = require('../data/blocks')
const { FACES } = require('../geometry')
const { randomAt } = require('./noise')

/**
 * @typedef {{dx: number, dy: number, dz: number, state: number, isLog: boolean}} TreePart
 * @typedef {object} Habit
 * @property {[least: number, most: number]} height of the trunk, as in the game
 * @property {number[]} crown the radius of each layer of leaves, from the one above the trunk down
 * @property {number} [girth]
 * @property {number} [lean] how many of the top logs step sideways
 */

/** @type {Record<string, Habit>} */
const HABITS = {
  oak: { height: [4, 6], crown: [1, 1, 2, 2] },
  birch: { height: [5, 7], crown: [1, 1, 2, 2] },
  spruce: { height: [5, 8], crown: [0, 1, 2, 1, 2] },
  jungle: { height: [4, 12], crown: [1, 1, 2, 2] },
  acacia: { height: [5, 9], crown: [1, 3], lean: 2 },
  dark_oak: { height: [6, 9], crown: [1, 3, 2], girth: 2 },
  cherry: { height: [7, 8], crown: [2, 3, 3, 2] },
}
const TREE_KINDS = Object.keys(HABITS)
/** No part lies further than this from the foot of the trunk, in x or z. */
const TREE_REACH = 5
const VARIANTS = 24
const SIDEWAYS = [FACES.north, FACES.east, FACES.south, FACES.west]

/** @param {Habit} habit @param {() => number} random */
function outline({ height: [least, most], crown, girth = 1, lean = 0 }, random) {
  const height = least + Math.floor(random() * (most - least + 1))
  const way = SIDEWAYS[Math.floor(random() * 4)]
  const logs = []
  for (let dy = 0; dy < height; dy++) {
    const { x, z } = way.scaled(Math.max(0, dy - (height - 1 - lean)))
    for (let i = 0; i < girth * girth; i++)
      logs.push([x + (i % girth), dy, z + Math.floor(i / girth)])
  }
  const top = way.scaled(lean)
  const leaves = new Set()
  for (const [depth, radius] of crown.entries()) {
    const far = radius + girth - 1
    for (let dx = -radius; dx <= far; dx++) {
      for (let dz = -radius; dz <= far; dz++) {
        const isCorner = radius > 0 && [dx, dz].every((at) => at === -radius || at === far)
        if (isCorner && (depth === 0 || radius > 2 || random() < 0.5)) continue
        leaves.add(`${[top.x + dx, height - depth, top.z + dz]}`)
      }
    }
  }
  return { logs, leaves }
}

/** Leaves know their steps to the nearest log, or they would decay. @param {string} kind @param {number} variant */
function growShape(kind, variant) {
  const { logs, leaves } = outline(HABITS[kind], randomAt(TREE_KINDS.indexOf(kind), variant, 0))
  for (const log of logs) leaves.delete(`${log}`)
  const { state } = blockNamed(`${kind}_log`)
  const parts = logs.map(([dx, dy, dz]) => ({ dx, dy, dz, state, isLog: true, distance: 0 }))
  for (const { dx, dy, dz, distance: steps } of parts) {
    for (const { x, y, z } of Object.values(FACES)) {
      if (steps === 6 || !leaves.delete(`${[dx + x, dy + y, dz + z]}`)) continue
      const distance = steps + 1
      const leaf = blockNamed(`${kind}_leaves`, { distance, persistent: false })
      parts.push({ dx: dx + x, dy: dy + y, dz: dz + z, state: leaf.state, isLog: false, distance })
    }
  }
  return parts
}

/** @type {Map<string, TreePart[]>} */
const grown = new Map()

/** The logs come first. @param {string} kind @param {number} roll from 0 up to 1 */
function treeShape(kind, roll) {
  const variant = Math.floor(roll * VARIANTS)
  const key = `${kind} ${variant}`
  const shape = grown.get(key) ?? growShape(kind, variant)
  grown.set(key, shape)
  return shape
}

module.exports = { TREE_KINDS, TREE_REACH, treeShape }
