"""Carries out one crafting step of a plan."""

from minefleet.game.planner import Craft
from minefleet.results import Code

from ..bridge import BridgeStop
from ..failure import Failure
from ..percepts import Block, Stack, View
from ..work import Work
from . import stacks
from .click_plan import ClickPlan, room_in
from .containers import listed, open_window
from .stacks import Window

_RESULT = 0


def craft(work: Work, step: Craft, table: Block | None) -> None:
    # The clicks are worked out from what is carried, and are not checked one by one.
    work.body.inventory()
    if table is None:
        _craft_in(work, Window(work, work.body.view()), step, width=2)
        return
    window = open_window(work, table, foresee=True)
    try:
        _craft_in(work, window, step, width=3)
    except BridgeStop as stop:
        if stop.code != "WINDOW_CLOSED" or not window.unopened:
            raise
        _craft_in(work, open_window(work, table), step, width=3)


def _craft_in(work: Work, window: Window, step: Craft, width: int) -> None:
    grid = {
        1 + row * width + column: item
        for row, items in enumerate(step.grid)
        for column, item in enumerate(items)
        if item
    }
    items = work.registry.items
    result = Stack(step.item, step.makes, items[step.item].stack_size)
    left = step.times
    _empty_grid(window, width)
    try:
        while left:
            work.check()
            fitting = max(1, _room_for(window.view, result) // step.makes)
            times = min(left, fitting, *(items[item].stack_size for item in grid.values()))
            _craft_batch(window, grid, result, times)
            _empty_grid(window, width)
            left -= times
    finally:
        _empty_grid(window, width)
    work.body.close()


def _craft_batch(window: Window, grid: dict[int, str], result: Stack, times: int) -> None:
    """Fills the grid, takes the result and clears the grid, all in one round trip."""
    before = window.view
    plan = ClickPlan(before)
    for slot, item in grid.items():
        if plan.move([item], times, before.own, [slot]) < times:
            message = f"The {item} for {result.name} ran out."
            raise Failure(Code.MISSING_ITEMS, message, "Try again.")
    # What a shift-click cannot stow falls on the ground.
    if _room_for(plan.expected, result) < times * result.count:
        message = f"There is no room for the {result.name}."
        raise Failure(Code.INVENTORY_FULL, message, "Store or toss something first.")
    for slot in (_RESULT, *grid):
        plan.shift(slot)
    window.click(plan.clicks)
    gained = +stacks.gains(before, window.view)
    if result.name not in gained:
        used = ", ".join(dict.fromkeys(grid.values()))
        instead = f" It gave {listed(gained)} instead." if gained else ""
        raise Failure(
            Code.NO_RECIPE,
            f"The server does not craft {result.name} from {used}.{instead}",
            "Its recipes may differ from the game's own. Get the item another way.",
        )


def _room_for(view: View, stack: Stack) -> int:
    return sum(room_in(view, view.own, stack).values())


def _empty_grid(window: Window, width: int) -> None:
    """Of ingredients after a failure, and of the buckets that a recipe leaves."""
    window.put_down(window.view.own)
    for slot in range(1, width * width + 1):
        window.shift(slot)
