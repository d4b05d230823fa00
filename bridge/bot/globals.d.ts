// Types that most files of the bot's bridge use. Those of the wire are in the namespace `Wire`.

/** mineflayer's declarations lack the packets and fields that are used here. */
interface Emitter {
  [member: string | symbol]: any
  on(event: string, listener: (...values: any[]) => void): void
  once: Emitter['on']
  prependListener: Emitter['on']
}
interface Client extends Emitter {
  write(name: string, fields: any): void
}
interface Bot extends Emitter {
  _client: Client
  entities: Record<number, any>
}

type Session = import('./connection/session').Session
type GameTimer = import('./time/clock').GameTimer
type CodeStep = import('./code/step').CodeStep
type Click = import('./interaction/placement-clicks').Click
type Change = import('./navigation/node-blocks').Change
type Kind = import('./navigation/block-kinds').Kind
type RouteNode = import('./navigation/nodes').RouteNode
type Terrain = import('./sensing/terrain').Terrain
/** The blocks as they are, or as they would be after a change. */
type View = Pick<Terrain, 'at'>
type Vec3 = import('vec3').Vec3
type Triple = [number, number, number]

type CallName = keyof Wire.Calls
type RequestOf<Name extends CallName> = Wire.Calls[Name]['request']
/** A handler returns nothing where Python reads None. */
type AnswerOf<Name extends CallName> = Wire.Calls[Name]['answer'] extends null
  ? void
  : Wire.Calls[Name]['answer']
type Handler<Name extends CallName> = (
  session: Session,
  request: RequestOf<Name>,
  signal: AbortSignal,
) => AnswerOf<Name> | Promise<AnswerOf<Name>>
type AsyncHandler<Name extends CallName> = (
  ...call: Parameters<Handler<Name>>
) => Promise<AnswerOf<Name>>

type BridgeEvent = AnswerOf<'events'>[number]
type RouteGoal = Wire.RouteRequest['goal']
