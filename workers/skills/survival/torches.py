"""Lights the tunnels that a bot digs, so that no monsters spawn in them."""

from contextlib import suppress

from minefleet.game.blocks import is_air
from minefleet.plugins import Failure

from ...bot.client import InterruptedByReflex
from ...bot.wire.routing import BlockChoice
from ...context import JobContext
from ..inventory import holding

_SPACING = 8
"""A torch lights 13 steps, and a staircase takes two steps for each block of length."""
_KINDS = ("torch", "wall_torch")


def light_if_dark(context: JobContext) -> None:
    """At the bot's feet, if upkeep is to place torches and none is near."""
    if not context.session.upkeep.torches or "torch" in context.needs.reserved:
        return
    client = context.client
    state = client.state()
    feet = state.position.block
    if "torch" not in state.inventory or not state.underground:
        return
    if client.search(_KINDS, feet, _SPACING, 1) or not is_air(client.block(feet).name):
        return
    with suppress(Failure, InterruptedByReflex):
        holding.hold(context, "torch")
        client.place(feet, [BlockChoice(kind, {}) for kind in _KINDS])
