// The peer of `mining.py`. For each line on stdin it collects twelve iron ores, and prints the seconds.
const { once } = require('node:events')
const { createInterface } = require('node:readline')
const mineflayer = require('mineflayer')
const { plugin } = require('mineflayer-collectblock')
const { correctRegistry } = require('../bridge/bot/registry')

const GIVE_UP_MS = 60_000

async function main([host, port]) {
  const bot = mineflayer.createBot({ host, port: Number(port), username: 'peer' })
  bot.once('inject_allowed', () => correctRegistry(bot.registry))
  bot.loadPlugin(plugin)
  await once(bot, 'spawn')
  console.log('ready')
  for await (const _ of createInterface({ input: process.stdin })) {
    const matching = bot.registry.blocksByName.iron_ore.id
    const ores = bot.findBlocks({ matching, maxDistance: 32, count: 12 })
    const began = performance.now()
    const giveUp = setTimeout(() => bot.collectBlock.cancelTask(), GIVE_UP_MS)
    await bot.collectBlock.collect(ores.map((cell) => bot.blockAt(cell))).catch(() => {})
    clearTimeout(giveUp)
    console.log((performance.now() - began) / 1000)
  }
  process.exit(0)
}

main(process.argv.slice(2))
