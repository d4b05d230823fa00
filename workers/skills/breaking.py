"""Breaks one block from where the bot stands, after the safety checks."""

from collections.abc import Iterable
from itertools import islice

from minefleet.game.blocks import is_air
from minefleet.geometry import Direction, Position
from minefleet.results import Code

from ..body import Dug
from ..failure import Failure
from ..safety import HIGHEST_FALL, Site, Stance, refusal
from ..work import Work
from . import bounds, hands

FORCE_WARNING = "force was set, so the safety checks were skipped."
_MOST_UPCOMING = 24


def inspect(work: Work, cell: Position) -> Site:
    """The block and its surroundings, for a bot that digs from where it is now."""
    state = work.body.state()
    under = state.position.block.offset(dy=-1)
    sides = [cell.step(side) for side in Direction]
    shaft = [cell.offset(dy=-depth) for depth in range(1, HIGHEST_FALL + 1)]
    target, footing, *others = work.body.blocks([cell, under, *sides, *shaft])
    if not target.loaded:
        raise Failure(
            Code.UNREACHABLE,
            f"The server has not sent the blocks at {cell}.",
            "Move nearer first.",
        )
    return Site(
        target=target,
        kind=work.registry.blocks[target.name],
        neighbours=dict(zip(Direction, others, strict=False)),
        below=others[len(sides) :],
        carried=state.inventory,
        stance=Stance(state.position, state.in_water, footing.solid and under != cell),
    )


def clear(work: Work, cell: Position, *, force: bool, then: Iterable[Position] = ()) -> Dug:
    site = inspect(work, cell)
    return "changed" if is_air(site.target.name) else dig(work, site, force=force, then=then)


def dig(
    work: Work, site: Site, *, force: bool, close_in: bool = False, then: Iterable[Position] = ()
) -> Dug:
    """Raises Failure when a rule or the server refuses. `then` are likely to be dug next."""
    bounds.refuse_if_protected(work, site.target.position)
    if failure := refusal(site, force=force):
        raise failure
    hands.hold(work, hands.tool_for(work, site.kind, site.carried))
    upcoming = [
        cell for cell in islice(then, _MOST_UPCOMING) if not bounds.protection_of(work, cell)
    ]
    if (dug := work.body.dig(site.target, close_in=close_in, then=upcoming)) != "refused":
        return dug
    mode = work.body.last_state.game_mode
    raise Failure(
        Code.DIG_ERROR,
        f"The server refused to break {site.target}.",
        f"The bot is in {mode} mode. Put it in survival."
        if mode in ("adventure", "spectator")
        else "It may lie under spawn protection or in someone's claim. Mine elsewhere.",
    )
