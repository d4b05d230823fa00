const { isReplaceable } = require('../data/blocks')
const { MIN_Y } = require('../geometry')
const { settingIn } = require('../rules/concrete')
const { dropAt } = require('./dropped-item')
const { Entity } = require('./entity')
const { advance } = require('./physics')

class FallingBlock extends Entity {
  syncEveryTicks = 20

  /** @param {Game} game @param {Vec3} position @param {Block} block */
  constructor(game, position, block) {
    super(game, 'falling_block', position)
    this.block = block
    this.objectData = block.state
  }

  tick() {
    super.tick()
    const { game, block } = this
    this.velocity.y -= 0.04
    advance(this)
    this.velocity.y *= 0.98
    if (this.position.y < MIN_Y) return this.remove()
    const landed = settingIn(block, game.block(this.position))
    if (!this.onGround && landed === block) return
    this.remove()
    const cell = this.position.offset(0, 1e-6, 0).floored()
    // On a torch or a slab there is no room, and it breaks.
    if (isReplaceable(game.block(cell))) game.setBlock(cell, landed)
    else dropAt(game, this.position, { name: block.name, count: 1 })
  }
}

exports.FallingBlock = FallingBlock
