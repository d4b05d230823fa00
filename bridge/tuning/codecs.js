// protodef generates a reader, a writer and a sizer for every type in each of a login's twelve
// phases and directions, which takes a third of a bot's start. This has it generate those in use.
const { ProtoDefCompiler } = /** @type {any} */ (require('protodef')).Compiler

/** Short definitions stay, since hand-written types may call them by name. */
const LONGEST_KEPT = 200

const compileAll = ProtoDefCompiler.prototype.compileProtoDefSync

/** @param {Record<string, unknown>} types */
function dropUnreachable(types) {
  const texts = new Map(Object.entries(types).map(([name, type]) => [name, JSON.stringify(type)]))
  const isRoot = (/** @type {string} */ name) =>
    name === 'packet' || String(texts.get(name)).length <= LONGEST_KEPT
  const reached = new Set([...texts.keys()].filter(isRoot))
  for (const name of reached) {
    for (const [, word] of texts.get(name)?.matchAll(/"(\w+)"/g) ?? []) reached.add(word)
  }
  for (const name of texts.keys()) if (!reached.has(name)) delete types[name]
}

ProtoDefCompiler.prototype.compileProtoDefSync = function () {
  if (!this.readCompiler.types.packet) return compileAll.call(this)
  const nothing = { generate: () => '', compile: () => undefined }
  const compiled = compileAll.call({
    sizeOfCompiler: nothing,
    writeCompiler: nothing,
    readCompiler: nothing,
  })
  for (const part of ['sizeOf', 'write', 'read']) {
    const compiler = this[`${part}Compiler`]
    Object.defineProperty(compiled, `${part}Ctx`, {
      configurable: true,
      get() {
        dropUnreachable(compiler.types)
        compiler.indent = (/** @type {string} */ code) => code
        const value = compiler.compile(compiler.generate())
        Object.defineProperty(compiled, `${part}Ctx`, { value })
        return value
      },
    })
  }
  return compiled
}
