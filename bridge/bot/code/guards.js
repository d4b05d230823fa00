// Puts a check into every loop and function of a step's source, without moving any line. So a step
// can be stopped by an ordinary exception, even in `while (true) {}`, and the bot stays in the game.
const acorn = require('acorn')

const LOOP = '__minefleetLoop'
const OVER = '__minefleetOver'

/**
 * @param {string} source the body of an async function
 * @returns {string} the same, calling LOOP at each turn and leaving any function once OVER says so
 * @throws {SyntaxError} with `loc.line`
 */
function guarded(source) {
  const tree = acorn.parse(source, {
    ecmaVersion: 'latest',
    allowAwaitOutsideFunction: true,
    allowReturnOutsideFunction: true,
    allowHashBang: false,
    preserveParens: true,
  })
  /** @type {[at: number, text: string][]} */
  const insertions = []
  visit(tree, insertions)
  // The sort is stable, so what was opened last at one place is closed first.
  insertions.sort(([a], [b]) => a - b)
  let [result, done] = ['', 0]
  for (const [at, text] of insertions) {
    result += source.slice(done, at) + text
    done = at
  }
  return result + source.slice(done)
}

/**
 * @param {any} node
 * @param {[number, string][]} insertions
 */
function visit(node, insertions) {
  const { type, body } = node
  let closing = ''
  if (/^(While|DoWhile|For|ForIn|ForOf)Statement$/.test(type)) {
    insertions.push([body.start, `{${LOOP}();`])
    closing = '}'
  } else if (/Function/.test(type) && body.type === 'BlockStatement') {
    const directive = body.body.findLast((/** @type {any} */ line) => line.directive)
    insertions.push([directive?.end ?? body.start + 1, `;if(${OVER}())return;`])
  } else if (type === 'ArrowFunctionExpression') {
    insertions.push([body.start, `${OVER}()?undefined:`])
  }
  for (const child of Object.values(node).flat()) {
    if (typeof child?.type === 'string') visit(child, insertions)
  }
  if (closing) insertions.push([body.end, closing])
}

module.exports = { LOOP, OVER, guarded }
