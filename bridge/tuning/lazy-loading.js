// Keeps the libraries from loading what is not used, which is a third of their memory and start-up
// time. Everything is still there on first use.
const { replace } = require('./modules')

/** Tables that a bot never reads. */
const RARE_TABLES = ['commands', 'loginPacket', 'blockLoot', 'entityLoot', 'sounds', 'tints']

/**
 * @param {string} path
 * @param {(load: () => any) => unknown} [standIn]
 */
function defer(path, standIn = forwarding) {
  const id = require.resolve(path)
  /** @type {unknown} */
  let real
  function load() {
    if (!real) delete require.cache[id]
    real ??= require(id)
    return real
  }
  replace(path, standIn(load))
}

/** @param {() => any} load */
function forwarding(load) {
  return new Proxy(() => {}, {
    apply: (_, self, values) => Reflect.apply(load(), self, values),
    get: (_, key) => load()[key],
  })
}

/**
 * Until the server has named its version, the libraries ask for the newest one's protocol, and
 * minecraft-data would read and index all the rest of that version with it.
 * @param {(tables: any) => Record<string, unknown>} index
 */
function indexingOnDemand(index) {
  return (/** @type {any} */ tables) => {
    const { protocol, version } = tables
    const data = { protocol, version }
    const rare = Object.fromEntries(RARE_TABLES.map((name) => [name, { value: undefined }]))
    /** @type {Record<string, unknown>[]} */
    const indexed = []
    for (const key of Object.keys(index({})).filter((key) => !(key in data))) {
      const isRare = RARE_TABLES.some((name) => key.startsWith(name))
      Object.defineProperty(data, key, {
        configurable: true,
        // prismarine-registry copies whatever it can list.
        enumerable: !isRare,
        get() {
          indexed[+isRare] ??= index(isRare ? tables : Object.create(tables, rare))
          return indexed[+isRare][key]
        },
        set: (value) => Object.defineProperty(data, key, { value, writable: true }),
      })
    }
    return data
  }
}

const LOADER = require.resolve('minecraft-data/lib/loader')
replace(LOADER, indexingOnDemand(require(LOADER)))
defer('minecraft-protocol/src/client/microsoftAuth')
defer('minecraft-protocol/src/client/mojangAuth')
defer('minecraft-protocol/src/createServer')
defer('yggdrasil', (load) => ({
  server: (/** @type {unknown} */ options) => forwarding(() => load().server(options)),
}))
// It checks the libraries' own packet definitions, not packets, and their versions are pinned.
replace(
  'protodef-validator',
  class {
    addType() {}
    validateType() {}
    validateProtocol() {}
  },
)
