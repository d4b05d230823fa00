"""Breaks one block from where the bot stands, after the safety checks."""

from collections.abc import Iterable
from itertools import islice

from minefleet.game.blocks import is_air
from minefleet.models.geometry import Direction, Position
from minefleet.plugins import Code, Failure

from ...bot.wire.answers import DigOutcome
from ...context import JobContext
from .. import protection
from ..inventory import holding
from .safety import HIGHEST_FALL, Site, Stance, refusal

FORCE_WARNING = "force was set, so the safety checks were skipped."
_MOST_UPCOMING = 24


def inspect(context: JobContext, cell: Position) -> Site:
    """The block and its surroundings, for a bot that digs from where it is now."""
    state = context.client.state()
    under = state.position.block.offset(dy=-1)
    sides = [cell.step(side) for side in Direction]
    shaft = [cell.offset(dy=-depth) for depth in range(1, HIGHEST_FALL + 1)]
    target, footing, *others = context.client.blocks([cell, under, *sides, *shaft])
    if not target.loaded:
        raise Failure(
            Code.UNREACHABLE, f"The server has not sent the blocks at {cell}.", "Move nearer first."
        )
    return Site(
        target=target,
        kind=context.registry.blocks[target.name],
        neighbours=dict(zip(Direction, others, strict=False)),
        below=others[len(sides) :],
        carried=holding.usable_on(context, target.name, state.inventory),
        stance=Stance(state.position, state.in_water, footing.solid and under != cell),
    )


def clear(
    context: JobContext, cell: Position, *, force: bool, then: Iterable[Position] = ()
) -> DigOutcome:
    site = inspect(context, cell)
    return "changed" if is_air(site.target.name) else dig(context, site, force=force, then=then)


def dig(
    context: JobContext,
    site: Site,
    *,
    force: bool,
    close_in: bool = False,
    then: Iterable[Position] = (),
) -> DigOutcome:
    """Raises Failure when a rule or the server refuses. `then` are likely to be dug next."""
    protection.refuse_if_protected(context, site.target.position)
    if failure := refusal(site, force=force):
        raise failure
    holding.hold_tool_for(context, site.kind, site.carried)
    upcoming = [
        cell for cell in islice(then, _MOST_UPCOMING) if not protection.protection_of(context, cell)
    ]
    if (dug := context.client.dig(site.target, close_in=close_in, then=upcoming)) != "refused":
        return dug
    mode = context.client.last_state.game_mode
    raise Failure(
        Code.DIG_ERROR,
        f"The server refused to break {site.target}.",
        f"The bot is in {mode} mode. Put it in survival."
        if mode in ("adventure", "spectator")
        else "It may lie under spawn protection or in someone's claim. Mine elsewhere.",
    )
