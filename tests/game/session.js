// The real bridge, with or without its tuning. Each line of input is a call, and gets one line back.
const { generateKeyPairSync } = require('node:crypto')
const { createRequire } = require('node:module')
const { createInterface } = require('node:readline')

const [directory, tuning] = process.argv.slice(2)
const load = createRequire(`${directory}/`)
if (tuning === 'tuned') load('./tuning')
const mineflayer = load('mineflayer')
const { Dispatcher } = load('./bot/rpc/dispatcher')

let bot
const { createBot } = mineflayer
mineflayer.createBot = (options) => {
  bot = createBot(options)
  return bot
}

/** Leaves the client as a Microsoft sign-in and its first chat session would. */
function signIn() {
  const { publicKey, privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 })
  const certificate = { expiresOn: new Date(5000), signatureV2: Buffer.from('certified') }
  bot._client.profileKeys = { public: publicKey, private: privateKey, ...certificate }
  bot._client._session = { index: 7, uuid: '00000000-0000-0000-0000-000000000000' }
}

const bridge = new Dispatcher()
createInterface({ input: process.stdin }).on('line', async (line) => {
  const [name, args] = JSON.parse(line)
  const call = async () => {
    if (name === 'sign_in') return signIn()
    if (name === 'swing') return bot.swingArm()
    if (name === 'leave') return bridge.leave() ?? bridge.events.count
    return bridge.handle(name, { args })
  }
  const answer = await call().catch(({ code, message }) => ({ code, message }))
  process.stdout.write(`${JSON.stringify(answer ?? null)}\n`)
})
