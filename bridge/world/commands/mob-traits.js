// A mob's traits in the game's NBT layout, in which times count down to zero.
const { COLOURS } = require('../data/registry')
const { byte, int, numberIn } = require('./snbt')

/** @param {Mob} mob @returns {Compound} */
function traitsTag({ traits, species, type, game, isBaby }) {
  /** @param {number | undefined} time */
  const until = (time = 0) => Math.max(0, time - game.gameTime)
  return {
    ...(traits.customName && { CustomName: JSON.stringify(traits.customName) }),
    ...(species.food && {
      Age: int(isBaby ? -until(traits.adultAt) : until(traits.breedsAt)),
      InLove: int(until(traits.loveUntil)),
    }),
    ...(type === 'chicken' && { EggLayTime: int(until(traits.laysAt)) }),
    ...(type === 'sheep' && {
      Color: byte(COLOURS.indexOf(traits.colour ?? 'white')),
      Sheared: byte(Boolean(traits.sheared)),
    }),
  }
}

/** A name is written as JSON text, or as it is. @param {string} written */
const nameIn = (written) => written.match(/^(?:\{\s*"text"\s*:\s*)?"(.*?)"/)?.[1] ?? written

/** @param {Mob} mob @param {Compound} nbt @returns {Traits} */
function traitsFrom({ game: { gameTime }, info }, nbt) {
  const keys = info.metadataKeys ?? []
  const [age = 0, love, egg] = [nbt.Age, nbt.InLove, nbt.EggLayTime].map(numberIn)
  return {
    ...(typeof nbt.CustomName === 'string' && { customName: nameIn(nbt.CustomName) }),
    ...(nbt.Owner !== undefined && keys.includes('owneruuid') && { tame: true }),
    ...(age < 0 && keys.includes('baby') && { adultAt: gameTime - age }),
    ...(age > 0 && { breedsAt: gameTime + age }),
    ...(love !== undefined && { loveUntil: gameTime + love }),
    ...(egg !== undefined && { laysAt: gameTime + egg }),
    ...(keys.includes('wool') && {
      colour: COLOURS[numberIn(nbt.Color) ?? 0],
      sheared: Boolean(numberIn(nbt.Sheared)),
    }),
  }
}

module.exports = { traitsFrom, traitsTag }
