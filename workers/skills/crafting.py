"""Carries out one crafting step of a plan."""

from minefleet.game.planner import Craft
from minefleet.results import Code

from ..failure import Failure
from ..percepts import Block, Stack
from ..work import Work
from . import stacks
from .containers import open_window
from .stacks import Window

_RESULT = 0


def craft(work: Work, step: Craft, table: Block | None) -> None:
    window = open_window(work, table) if table else Window(work, work.body.view())
    width = 3 if table else 2
    grid = {
        1 + row * width + column: item
        for row, items in enumerate(step.grid)
        for column, item in enumerate(items)
        if item
    }
    items = work.registry.items
    result = Stack(step.item, step.makes, items[step.item].stack_size)
    left = step.times
    try:
        while left:
            fitting = max(1, _room_for(window, result) // step.makes)
            times = min(left, fitting, *(items[item].stack_size for item in grid.values()))
            _craft_batch(window, grid, result, times)
            _empty_grid(window, width)
            left -= times
    finally:
        _empty_grid(window, width)
    work.body.close()


def _craft_batch(window: Window, grid: dict[int, str], result: Stack, times: int) -> None:
    for slot, item in grid.items():
        if window.move([item], times, window.view.own, [slot]) < times:
            message = f"The {item} for {result.name} ran out."
            raise Failure(Code.MISSING_ITEMS, message, "Try again.")
    window.refresh()
    offered = window.view.slots[_RESULT]
    if offered is None or offered.name != result.name:
        raise Failure(
            Code.NO_RECIPE,
            f"The server does not craft {result.name} from {', '.join(set(grid.values()))}.",
            "Its recipes may differ from the game's own. Get the item another way.",
        )
    # What a shift-click cannot stow falls on the ground.
    if _room_for(window, offered) < times * offered.count:
        message = f"There is no room for the {result.name}."
        raise Failure(Code.INVENTORY_FULL, message, "Store or toss something first.")
    if not window.shift(_RESULT):
        message = f"The server did not hand over the {result.name}."
        raise Failure(Code.NOT_CONFIRMED, message, "Try again.")


def _room_for(window: Window, stack: Stack) -> int:
    return sum(stacks.room_in(window.view, window.view.own, stack).values())


def _empty_grid(window: Window, width: int) -> None:
    """Of ingredients after a failure, and of the buckets that a recipe leaves."""
    for slot in range(1, width * width + 1):
        window.shift(slot)
