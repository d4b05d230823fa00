"""Places one block."""

from minefleet.game.blocks import is_replaceable
from minefleet.geometry import Direction, Position
from minefleet.results import Code

from ..body import resumed
from ..failure import Failure
from ..percepts import Block
from ..work import Work
from . import bounds, goals, hands
from .walking import no_way, walk

FILLERS = (
    *("cobblestone", "cobbled_deepslate", "dirt", "netherrack", "andesite", "diorite", "granite"),
    *("tuff", "stone", "deepslate", "blackstone", "end_stone", "sandstone"),
)
"""Cheap blocks to stand on, the most expendable first."""
_TRIES = 3


@resumed
def place(work: Work, item: str, cell: Position) -> Block:
    """Walks to where it can be done. Returns what the server has put there."""
    bounds.refuse_if_protected(work, cell)
    for attempt in range(_TRIES):
        _require_free_and_supported(work, cell)
        if (attempt or _is_in_the_way(work, cell)) and not walk(work, goals.place(cell)):
            break
        hands.hold(work, item)
        match work.body.place(cell):
            case "placed":
                work.body.state(confirmed=True)
                return work.body.block(cell)
            case "refused":
                raise _refused(work, item, cell)
    raise no_way(work, f"a place from which {cell} can be reached")


def _require_free_and_supported(work: Work, cell: Position) -> None:
    there, *around = work.body.blocks([cell, *(cell.step(side) for side in Direction)])
    if not is_replaceable(there.name):
        message = f"There is already {there}."
        raise Failure(Code.PLACE_ERROR, message, "Mine it first, or choose another place.")
    if not any(block.solid for block in around):
        message = f"No solid block touches {cell}, so there is nothing to place it against."
        raise Failure(Code.PLACE_ERROR, message, "Build up to it from a solid block.")


def _is_in_the_way(work: Work, cell: Position) -> bool:
    feet, middle = work.body.state().position, cell.foot
    overlaps = max(abs(feet.x - middle.x), abs(feet.z - middle.z)) < 0.85
    return overlaps and -1.8 < feet.y - middle.y < 1


def _refused(work: Work, item: str, cell: Position) -> Failure:
    mode = work.body.state().game_mode
    others = [e for e in work.body.entities() if e.position.distance_to(cell.foot) < 1.5]
    if mode in ("adventure", "spectator"):
        advice = f"The bot is in {mode} mode. Put it in survival."
    elif others:
        advice = f"{others[0].name} is in the way. Try again when the place is free."
    else:
        ground = work.body.block(cell.offset(dy=-1)).name
        advice = (
            f"It may need other ground than {ground}, as seeds need farmland, "
            "or the place may be protected by the server."
        )
    return Failure(Code.PLACE_ERROR, f"The server refused to place {item} at {cell}.", advice)
