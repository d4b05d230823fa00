// A section is a cube of 16 blocks a side, held as 4096 state ids.
const { MIN_Y } = require('../geometry')

const SECTION_COUNT = 24
const SECTION_VOLUME = 4096
const EMPTY_SECTION = new Uint16Array(SECTION_VOLUME)

/** @param {number} y */
const sectionAt = (y) => (y - MIN_Y) >> 4

/** @param {number} x @param {number} y @param {number} z */
const indexInSection = (x, y, z) => ((y & 15) << 8) | ((z & 15) << 4) | (x & 15)

/** Cuts a column, filled from the bottom up, into sections; air makes up the rest. @param {Uint16Array} blocks */
function toSections(blocks) {
  return Array.from({ length: SECTION_COUNT }, (_, index) => {
    const section = blocks.subarray(index * SECTION_VOLUME, (index + 1) * SECTION_VOLUME)
    return section.some(Boolean) ? section : EMPTY_SECTION
  })
}

module.exports = {
  SECTION_COUNT,
  SECTION_VOLUME,
  EMPTY_SECTION,
  sectionAt,
  indexInSection,
  toSections,
}
