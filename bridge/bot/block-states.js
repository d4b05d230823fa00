// The properties that each block can have, for the worker's copy of the registry.

/**
 * Blocks that have the same properties and defaults share one row. Before 1.13 there are none.
 * @param {{blocksArray: any[]}} registry
 * @returns {Wire.StateTable[]}
 */
function describeStates({ blocksArray }) {
  /** @type {Map<string, Wire.StateTable>} */
  const rows = new Map()
  for (const { name, states, defaultState, minStateId } of blocksArray) {
    if (!states?.length) continue
    let rest = defaultState - minStateId
    // The last property changes fastest from one state id to the next.
    const properties = states.toReversed().map((/** @type {any} */ state) => {
      const count = state.num_values
      const values = state.type === 'bool' ? [true, false] : (state.values ?? Array(count).keys())
      const texts = [...values].map((value) => String(value).toLowerCase())
      const usual = texts[rest % count]
      rest = Math.floor(rest / count)
      return [state.name, texts, usual]
    })
    const key = JSON.stringify(properties)
    if (!rows.has(key)) rows.set(key, { blocks: [], properties: properties.reverse() })
    rows.get(key)?.blocks.push(name)
  }
  return [...rows.values()]
}

module.exports = { describeStates }
