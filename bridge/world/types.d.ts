export type { Vec3 } from 'vec3'
export type Game = import('./game').Game
export type Entity = import('./entities/entity').Entity
export type Living = import('./entities/living').Living
export type Player = import('./entities/player').Player
export type Menu = import('./windows/menu').Menu
export type Reader = import('./commands/reader').Reader
export type Connection = import('./net/connection').Connection

export interface Settings {
  host: string
  port: number
  rconPort: number
  rconPassword: string
  directory: string | null
  generator: string
  /** The folder of a Java Edition save, which then takes the generator's place. */
  save: string | null
  seed: number
  viewDistance: number
  spawnProtection: number
  connectionThrottleMs: number
  /** Added to each round trip of a player's connection. */
  latencyMs: number
  rules: 'vanilla' | 'paper'
  /** Paper's engine mode, or 0 for none. With null, the rules decide. */
  antiXray: 0 | 1 | 2 | null
  itemMergeRadius: number
}

/** One block state. There is one object for each, so `===` compares them. */
export interface Block {
  state: number
  name: string
  props: Record<string, string>
  info: import('minecraft-data').IndexedBlock
  /** Collision boxes, relative to the block's corner. */
  shapes: Box[]
  isAir: boolean
  isCube: boolean
}

/** Least x, y, z, then greatest x, y, z. */
export type Box = number[]

/** Never changed in place, so stacks can be shared and remembered freely. */
export type Stack = Readonly<{ name: string; count: number; damage?: number }>
export type Items = (Stack | null)[]

export interface Slot {
  items: Items
  index: number
  accepts?: (stack: Stack) => boolean
  limit?: number
  /** Set on a crafting result, which is taken whole and uses up its ingredients. */
  onCraft?: () => void
}

export interface Container {
  name: string
  position: import('vec3').Vec3
  items: Items
  /** A furnace's clocks, in ticks. */
  heat?: { fuelLeft: number; fuelTotal: number; cooked: number; input: string | null }
}

export type Contents = Pick<Container, 'items' | 'heat'>

/** What a saved world remembers of the Java Edition save that it began from. */
export interface SaveOrigin {
  spawn: [number, number, number]
  fingerprint: string
}

/** Makes the 24 sections of a column, lowest first. The terrain copies one before changing it. */
export interface Generator {
  column(chunkX: number, chunkZ: number): Uint16Array[]
  spawn: import('vec3').Vec3
  /** For each section, the biome ids of its 64 cubes of 4 blocks a side. Left out, plains. */
  biomes?(chunkX: number, chunkZ: number): Uint16Array[]
  /** What a container that came with the terrain starts with. */
  contents?(position: import('vec3').Vec3): Contents | undefined
  origin?: SaveOrigin
  animals?(chunkX: number, chunkZ: number): { type: string; position: import('vec3').Vec3 }[]
}

export type Text = string | { translate: string; with: Text[] }

export interface Harm {
  /** A damage type of the game, such as `lava` or `mob_attack`. */
  type: string
  attacker?: Entity
}

/** A right click on a block. */
export interface BlockUse {
  player: Player
  position: import('vec3').Vec3
  block: Block
  face: string
  cursor: import('vec3').Vec3
  /** The inventory slot of the hand used. */
  slot: number
}

export interface GameEvents {
  blockReplaced: [position: import('vec3').Vec3, before: Block, after: Block]
  chunkSent: [chunkX: number, chunkZ: number]
  moved: [player: Player, delta: import('vec3').Vec3, wasOnGround: boolean]
  death: [victim: Living, harm: Harm]
}

export type Tag = string | import('./commands/number-tag').NumberTag | Tag[] | Compound
export interface Compound {
  [key: string]: Tag
}

/** Who runs a command, and where. */
export interface Source {
  game: Game
  name: string
  entity: Entity | null
  position: import('vec3').Vec3
  reply(text: Text): void
}
export type Command = (reader: Reader, source: Source) => void
