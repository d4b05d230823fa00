// Types that most files of the bot's bridge use. Those of the wire are in the namespace `Protocol`.

/** mineflayer's declarations lack the packets and fields that are used here. */
type Bot = any
type Session = import('./connection/session').Session
type Terrain = import('./sensing/terrain').Terrain
type Triple = [number, number, number]
