// `bot.pvp`: follows a target and strikes it until it has gone or `stop` is called.
const { goals } = require('mineflayer-pathfinder')
const { attack } = require('../interaction/attack')
const { immuneSecondsAfterHit, weapons } = require('../../game-facts.json')

const FOLLOW_DISTANCE = 2
const WAITING_TICKS = 10

/** Seconds until the next hit deals full damage. @param {keyof typeof weapons} [held] */
const attackInterval = (held = 'hand') =>
  Math.max(1 / (weapons[held] ?? weapons.hand).hitsPerSecond, immuneSecondsAfterHit)

/** @param {CodeStep} step */
function fighterFor({ session, signal }) {
  const { bot } = session
  let stopping = new AbortController()
  const pvp = {
    /** @type {any} */
    target: undefined,

    /** Resolves once the fight has begun. `stoppedAttacking` tells of its end. @param {any} mob */
    async attack(mob) {
      if (mob === pvp.target) return
      await pvp.stop()
      pvp.target = mob
      stopping = new AbortController()
      bot.pathfinder.setGoal(new goals.GoalFollow(mob, FOLLOW_DISTANCE), true)
      bot.emit('startedAttacking')
      fight(mob, AbortSignal.any([signal, stopping.signal])).catch(() => {})
    },

    async stop() {
      if (!pvp.target) return
      pvp.target = undefined
      stopping.abort()
      bot.pathfinder.setGoal(null)
      bot.emit('stoppedAttacking')
    },

    forceStop: () => void pvp.stop(),
  }

  /**
   * @param {any} mob
   * @param {AbortSignal} stopped
   */
  async function fight(mob, stopped) {
    // A dead mob lies for a second, and callers count a kill when it goes.
    while (bot.entities[mob.id] === mob) {
      if (mob.position.distanceTo(bot.entity.position) > FOLLOW_DISTANCE + 1.5) {
        await bot.waitForTicks(1)
        stopped.throwIfAborted()
      } else {
        const interval = attackInterval(bot.heldItem?.name)
        const blow = { id: mob.id, interval, ticks: WAITING_TICKS }
        if ((await attack(session, blow, stopped)) === 'struck') bot.emit('attackedTarget')
      }
    }
    await pvp.stop()
  }

  return pvp
}

module.exports = { attackInterval, fighterFor }
