// Types that most files of the bot's bridge use. Those of the wire are in the namespace `Wire`.

/** mineflayer's declarations lack the packets and fields that are used here. */
type Bot = any
type Session = import('./connection/session').Session
type Terrain = import('./sensing/terrain').Terrain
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
