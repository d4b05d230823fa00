// The parts of the API's replies that the page reads. /openapi.json has them whole.

/**
 * @typedef {{x: number, y: number, z: number}} Point
 * @typedef {{calls: number, input_tokens: number, output_tokens: number, cost: number,
 *   unpriced_calls: number}} Spend
 * @typedef {{id: string, task: string, intention: string, status: string, message: string,
 *   progress: number | null, started_at: string | null}} Job
 * @typedef {{job_id: string, bot: string, action: string, parameters: Record<string, any>,
 *   status: string, code: string | null, message: string, suggestion: string | null,
 *   warnings: string[], data: Record<string, unknown>, submitted_at: string,
 *   started_at: string | null, finished_at: string | null, retry_of: string | null,
 *   retried_as: string | null}} Result
 * @typedef {{text: string, status: string, message: string, progress: number, task: string | null,
 *   turns: number, policy: string, shared_with: string[]}} GoalSummary
 * @typedef {{health: number, food: number, position: Point, dimension: string}} Vitals
 * @typedef {{name: string, online: boolean, phase: string, obstacle: string | null, mode: string,
 *   reflex: string | null, queued: number, vitals: Vitals | null, job: Job | null,
 *   goal: GoalSummary | null, spend: Spend}} Bot
 * @typedef {{name: string, bot_names: string[], urls: Record<string, string | null>,
 *   server: string | null, models: string[], has_map: boolean, map_revision: number}} Fleet
 * @typedef {{name: string, position: Point, dimension: string, info: string}} Location
 * @typedef {{block: string, position: Point, dimension: string,
 *   contents: Record<string, number>, seen_by: string, seen_at: string}} Container
 * @typedef {{locations: Location[], containers: Container[]}} Places
 * @typedef {{inventory: Record<string, number>, used_slots: number, held_item: string | null,
 *   tool_uses: Record<string, number>, equipment: Record<string, string>, oxygen: number,
 *   biome: string, entities: {name: string, distance: number}[]}} GameState
 * @typedef {{id: string, description: string, status: string, claimed_by: string | null,
 *   progress: number, failures: number}} Task
 * @typedef {{name: string, state: GameState | null, goal: {plan: {tasks: Task[]}} | null,
 *   queue: Job[]}} Detail
 * @typedef {{id: string, time: string, kind: string, text: string, data: any}} Entry
 * @typedef {{dimension: string, x: number, z: number, palette: string[], blocks: string,
 *   floor: number, heights: string}} Tile
 * @typedef {[dimension: string, x: number, z: number]} Footprint
 * @typedef {{type?: string, description?: string, default?: unknown, enum?: string[],
 *   minimum?: number, maximum?: number, maxLength?: number, required?: string[], items?: Schema,
 *   properties?: Record<string, Schema>}} Schema
 * @typedef {{name: string, description: string, state: string, note: string, total: number,
 *   done: number, succeeded: number, failed: number, lost: number, invalid: number, cost: number,
 *   max_cost: number | null, seconds_left: number | null, queued_at: string,
 *   running: {trial: string, seconds: number, progress: number}[],
 *   conditions: {name: string, scored: number, succeeded: number}[]}} Experiment
 *
 * @typedef {object} View
 * @property {string} title
 * @property {HTMLElement} element
 * @property {Record<string, string>} [interest] the query for its events
 * @property {(live: import('./live.js').Live) => void} update called after each round of events
 */

export {}
