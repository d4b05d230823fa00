const zlib = require('node:zlib')
const { blockKey, chunkKey, chunkOfKey, toVec3 } = require('../geometry')
const { restoreEntity, saveEntity, savePlayer } = require('./saved-entities')

/** @param {Game} game */
function changedSections({ terrain }) {
  return [...terrain.edits].flatMap(([key, sections]) =>
    [...sections].map(([section, states]) => {
      const blocks = terrain.savedForms.get(states) ?? zlib.deflateSync(states).toString('base64')
      terrain.savedForms.set(states, blocks)
      return { ...chunkOfKey(key), section, blocks }
    }),
  )
}

/** Everything that outlives the process, as plain data. @param {Game} game */
function snapshot(game) {
  const { settings, gameTime, dayTime, difficulty, gamerules } = game
  const online = [...game.players].map(savePlayer)
  return {
    generator: settings.generator,
    seed: settings.seed,
    ...(settings.save && { save: settings.save, origin: game.generator.origin }),
    gameTime,
    dayTime,
    difficulty,
    gamerules,
    hasMobSpawning: true,
    ops: [...game.ops],
    bans: [...game.bans],
    forcedChunks: [...game.forcedChunks].map(chunkOfKey),
    populatedChunks: [...game.populatedChunks].map(chunkOfKey),
    sections: changedSections(game),
    pendingUpdates: [...game.updates.pending.values()],
    containers: [...game.containers.values()],
    players: [...game.absent.values(), ...online],
    entities: [...game.entities.values(), ...game.parking.entities].flatMap(
      (entity) => saveEntity(entity) ?? [],
    ),
  }
}

/** @param {Game} game @param {ReturnType<typeof snapshot>} saved */
function restore(game, saved) {
  const { gameTime, dayTime, difficulty } = saved
  /** @param {{chunkX: number, chunkZ: number}} chunk */
  const keyOf = ({ chunkX, chunkZ }) => chunkKey(chunkX, chunkZ)
  Object.assign(game, { gameTime, dayTime, difficulty })
  Object.assign(game.gamerules, saved.gamerules)
  // Versions without spawning saved the rule as true. Their worlds stay as calm as they were.
  if (!saved.hasMobSpawning) game.gamerules.doMobSpawning = false
  game.ops = new Set(saved.ops)
  game.bans = new Map(saved.bans)
  game.forcedChunks = new Set(saved.forcedChunks.map(keyOf))
  game.populatedChunks = new Set(saved.populatedChunks.map(keyOf))
  const { edits, savedForms } = game.terrain
  for (const entry of saved.sections) {
    const bytes = Uint8Array.from(zlib.inflateSync(Buffer.from(entry.blocks, 'base64')))
    const states = new Uint16Array(bytes.buffer)
    savedForms.set(states, entry.blocks)
    edits.set(keyOf(entry), (edits.get(keyOf(entry)) ?? new Map()).set(entry.section, states))
  }
  for (const { position, due } of saved.pendingUpdates) {
    game.updates.schedule(toVec3(position), due - gameTime)
  }
  for (const container of saved.containers) {
    const position = toVec3(container.position)
    game.containers.set(blockKey(position), { ...container, position })
  }
  for (const player of saved.players) game.absent.set(player.name, player)
  for (const entity of saved.entities) restoreEntity(game, entity)
}

module.exports = { snapshot, restore }
