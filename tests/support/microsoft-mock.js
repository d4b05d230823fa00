// Stands in for Microsoft, through NODE_OPTIONS=--require. No request leaves the process. The
// library's own device code flow and token cache run; the Xbox and Mojang steps are skipped.
const Module = require('node:module')

const answers = {
  'oauth20_connect.srf': {
    user_code: 'MOCK1234',
    device_code: 'device',
    verification_uri: 'https://sign-in.example/link',
    expires_in: 900,
    interval: 1,
  },
  'oauth20_token.srf': { access_token: 'access', refresh_token: 'refresh', expires_in: 86400 },
}
globalThis.fetch = async (url) => Response.json(answers[new URL(url).pathname.slice(1)])

const load = Module._load
Module._load = (name, ...rest) => {
  const loaded = load(name, ...rest)
  if (name === 'prismarine-auth') {
    loaded.Authflow.prototype.getMinecraftJavaToken = async function () {
      const profile = { name: this.username, id: '0'.repeat(32) }
      return { token: await this.getMsaToken(), profile }
    }
  }
  return loaded
}
