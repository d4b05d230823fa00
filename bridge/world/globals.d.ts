// Types that most files of the practice world use.

type Vec3 = import('vec3').Vec3
type World = import('./world').World
type Game = import('./game').Game
type Entity = import('./entities/entity').Entity
type Living = import('./entities/living').Living
type Mob = import('./entities/mob').Mob
type Player = import('./entities/player').Player
type Menu = import('./windows/menu').Menu
type Reader = import('./commands/reader').Reader
type Connection = import('./net/connection').Connection
type Draft = import('./terrain/draft').Draft
type Land = import('./terrain/hills/land').Land
type ChunkSource = import('./anvil/chunk-source').ChunkSource

/** Of a chunk or of a region. */
type Coordinates = { x: number; z: number }

interface Settings {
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
  /** Times the normal rate. `max` is lockstep. */
  speed: number | 'max'
  rules: 'vanilla' | 'paper'
  /** Paper's engine mode, or 0 for none. With null, the rules decide. */
  antiXray: 0 | 1 | 2 | null
  itemMergeRadius: number
}

/** One block state. There is one object for each, so `===` compares them. */
interface Block {
  state: number
  name: string
  props: Record<string, string>
  info: import('minecraft-data').IndexedBlock
  /** Collision boxes, relative to the block's corner. */
  shapes: Box[]
  isAir: boolean
  isCube: boolean
}

type Props = Record<string, string | number | boolean>

/** Least x, y, z, then greatest x, y, z. */
type Box = number[]

/** Never changed in place, so stacks can be shared and remembered freely. */
type Stack = Readonly<{
  name: string
  count: number
  damage?: number
  /** Levels by name, in the order of the names. */
  enchantments?: Counts
  customName?: string
  /** Of a shulker box. */
  contents?: Items
}>
type Counts = Record<string, number>
type Items = (Stack | null)[]

interface Slot {
  items: Items
  index: number
  accepts?: (stack: Stack) => boolean
  limit?: number
  /** Set on a crafting result, which is taken whole and uses up its ingredients. */
  onCraft?: () => void
}

interface Container {
  name: string
  position: Vec3
  items: Items
  /** A furnace's clocks, in ticks. */
  heat?: { fuelLeft: number; fuelTotal: number; cooked: number; input: string | null }
}

type Contents = Pick<Container, 'items' | 'heat'>

/** What a saved world remembers of the Java Edition save that it began from. */
interface SaveOrigin {
  spawn: [number, number, number]
  fingerprint: string
}

/** Makes the 24 sections of a column, lowest first. The terrain copies one before changing it. */
interface TerrainGenerator {
  column(chunkX: number, chunkZ: number): Uint16Array[]
  spawn: Vec3
  /** For each section, the biome ids of its 64 cubes of 4 blocks a side. Left out, plains. */
  biomes?(chunkX: number, chunkZ: number): Uint16Array[]
  /** What a container that came with the terrain starts with. */
  contents?(position: Vec3): Contents | undefined
  origin?: SaveOrigin
  animals?(chunkX: number, chunkZ: number): { type: string; position: Vec3; traits?: Traits }[]
  /** Those that differ from the usual ones in a new world. */
  gamerules?: Record<string, boolean | number>
}

/** What sets one mob apart from others of its kind. Times are game times. */
interface Traits {
  /** It spawned by itself, and so may despawn. */
  natural?: boolean
  customName?: string
  tame?: boolean
  adultAt?: number
  breedsAt?: number
  loveUntil?: number
  laysAt?: number
  colour?: string
  sheared?: boolean
}

type Text = string | { translate: string; with: Text[] }

interface Harm {
  /** A damage type of the game, such as `lava` or `mob_attack`. */
  type: string
  attacker?: Entity
  /** What struck, if not the attacker itself. */
  projectile?: Entity
}

/** A right click on a block. */
interface BlockUse {
  player: Player
  position: Vec3
  block: Block
  face: string
  cursor: Vec3
  /** The inventory slot of the hand used. */
  slot: number
}

/** A right click on a mob. */
interface MobUse {
  player: Player
  mob: Mob
  /** The inventory slot of the hand used. */
  slot: number
}

/** An item that is being eaten, drawn or held up. */
interface ItemInUse {
  hand: number
  slot: number
  name: string
  /** How long it has been in use. */
  ticks: number
}

interface GameEvents {
  blockReplaced: [position: Vec3, before: Block, after: Block]
  chunkSent: [chunkX: number, chunkZ: number]
  moved: [player: Player, delta: Vec3, wasOnGround: boolean]
  landed: [being: Living, floor: Vec3]
  itemReleased: [player: Player, use: ItemInUse]
  hurt: [victim: Living, harm: Harm]
  death: [victim: Living, harm: Harm]
  /** The game has ticked, or has stopped at its limit. */
  paced: []
  regenerate: [changes: Partial<Settings>]
}

type Tag = string | import('./commands/number-tag').NumberTag | Tag[] | Compound
interface Compound {
  [key: string]: Tag
}

/** Who runs a command, and where. */
interface Source {
  game: Game
  name: string
  entity: Entity | null
  position: Vec3
  reply(text: Text): void
  /** The console alone can wait. It replies once `isDone` holds, or after `ms`. */
  replyWhen?(isDone: () => boolean, ms: number, then?: () => void): void
}
/** Returns its reply. A command with several sends them with `source.reply`. */
type Command = (reader: Reader, source: Source) => Text | void
