// Sees every packet that the bot writes, mineflayer's own included. It numbers those that act on
// blocks, and knows whether anything has been sent that the server may yet answer.
const { clock } = require('../time/clock')

/** These change nothing that a result reports. A packet that is not listed is taken to. */
const INERT = new Set([
  ...['keep_alive', 'pong', 'tick_end', 'chunk_batch_received', 'message_acknowledgement'],
  ...['flying', 'look', 'arm_animation', 'player_input', 'entity_action', 'close_window'],
  'transaction',
])
const MOVES = new Set(['position', 'position_look'])
/** A body slides on by less than this after a walk has ended. */
const SLIDE = 0.15
const [START_DIG, ABORT_DIG, FINISH_DIG] = [0, 1, 2]
/** Paper kicks at 3,500 packets in 7 s. These limits leave 500 for moving and the rest. */
const [MOST_AT_ONCE, MOST_PER_SECOND] = [900, 300]

class OutgoingPackets {
  /** Whether the bot has done anything but move since `reset`. */
  hasActed = true
  #sequence = 0
  #isQuiet = false
  #place = { x: 0, y: 0, z: 0 }
  #placeAtReset = this.#place
  #allowance = MOST_AT_ONCE
  #allowedAt = 0

  /** @param {Client} client */
  listen(client) {
    const write = client.write.bind(client)
    client.write = (name, fields) => {
      const isInert = INERT.has(name) || (name === 'block_dig' && fields.status === ABORT_DIG)
      if (MOVES.has(name)) this.#place = { x: fields.x, y: fields.y, z: fields.z }
      else this.hasActed ||= !this.#isQuiet && !isInert
      const isNumbered = isPredicted(name, fields)
      return write(name, isNumbered ? { ...fields, sequence: ++this.#sequence } : fields)
    }
  }

  /** Whether the bot has done nothing since `reset`. @param {boolean} moves count too */
  isIdle(moves) {
    const [now, then] = [this.#place, this.#placeAtReset]
    const hasMoved = Math.hypot(now.x - then.x, now.y - then.y, now.z - then.z) > SLIDE
    return !this.hasActed && !(moves && hasMoved)
  }

  reset() {
    this.hasActed = false
    this.#placeAtReset = this.#place
  }

  /**
   * What `write` sends does not count as acting.
   * @template T
   * @param {() => T} write
   */
  quietly(write) {
    this.#isQuiet = true
    try {
      return write()
    } finally {
      this.#isQuiet = false
    }
  }

  /** Waits, if need be, until one more packet of a burst may be sent. */
  async throttle() {
    const [now, packetMs] = [clock.now(), clock.patience(1000 / MOST_PER_SECOND)]
    const regained = (now - this.#allowedAt) / packetMs
    this.#allowance = Math.min(MOST_AT_ONCE, this.#allowance + regained) - 1
    this.#allowedAt = now
    if (this.#allowance >= 0) return
    await new Promise((resolve) => clock.after(-this.#allowance * packetMs, () => resolve(true)))
  }
}

/**
 * From 1.19 the game's client counts these up from 1, and the server acknowledges the numbers.
 * @param {string} name
 * @param {any} fields
 */
function isPredicted(name, fields) {
  if (name === 'block_dig') return fields.status === START_DIG || fields.status === FINISH_DIG
  return name === 'block_place' || name === 'use_item'
}

exports.OutgoingPackets = OutgoingPackets
