"""Carries out the crafting steps of a plan, in as few round trips as it can."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from minefleet.game.planner.types import CraftStep
from minefleet.plugins import Code, Failure

from ...bot.bridge import BridgeError
from ...bot.wire import Block, Stack, WindowView
from ...bot.wire.envelope import ErrorCode
from ...context import JobContext
from ..inventory import holding, stacks
from ..inventory.click_plan import ClickPlan, room_in
from ..inventory.containers import listed, open_window
from ..inventory.stacks import Window

_RESULT = 0
_STACK = 64


def craft(context: JobContext, steps: Sequence[CraftStep], table: Block | None) -> None:
    """The first step, and the others too if they fit into the same burst of clicks."""
    # The clicks are worked out from what is carried, and are not checked one by one.
    context.client.inventory()
    holding.stow_off_hand(context, {item for step in steps for item in step.ingredients})
    craft_in = partial(_craft_in, context, steps)
    if table is None:
        craft_in(Window(context, context.client.view()), 2)
        return
    window = open_window(context, table, predict=True)
    try:
        craft_in(window, 3)
    except BridgeError as stop:
        if stop.code is not ErrorCode.WINDOW_CLOSED or not window.unopened:
            raise
        craft_in(open_window(context, table), 3)


def crafts_done(
    steps: Sequence[CraftStep], change: Counter[str]
) -> tuple[list[CraftStep], Counter[str]]:
    """The crafts that account for a change in the inventory, and the gains that they do not."""
    rest, times = change.copy(), [0] * len(steps)
    # Later steps use up what earlier ones made, so they are undone first. Further rounds are for
    # a step that makes again what an earlier one used up.
    for index, step in [*enumerate(steps)][::-1] * len(steps):
        if (more := min(step.times - times[index], rest[step.item] // step.makes)) > 0:
            times[index] += more
            rest[step.item] -= more * step.makes
            rest.update(replace(step, times=more).ingredients)
    return [replace(step, times=n) for step, n in zip(steps, times, strict=True) if n], +rest


def _craft_in(context: JobContext, steps: Sequence[CraftStep], window: Window, width: int) -> None:
    _empty_grid(window, width)
    try:
        if len(steps) == 1 or not _craft_together(context, steps, window, width):
            _craft_in_batches(context, steps[0], window, width)
    finally:
        _empty_grid(window, width)
    context.client.close()


def _craft_together(
    context: JobContext, steps: Sequence[CraftStep], window: Window, width: int
) -> bool:
    """False when nothing was made, which leaves finding the cause to the steps one by one."""
    before, items = window.view, context.registry.items
    # A bucket or a bottle that a recipe leaves would land in a slot that later clicks count on.
    if any(items[item].stack_size < _STACK for step in steps[:-1] for item in step.ingredients):
        return False
    plan = ClickPlan(before)
    try:
        for step in steps:
            _add_batch(context, plan, step, width)
    except Failure:
        return False
    context.check()
    window.click(plan.clicks)
    _empty_grid(window, width)
    done, instead = crafts_done(steps, stacks.gains(before, window.view))
    made = {step.item for step in done}
    if instead and (refused := next((step for step in steps if step.item not in made), None)):
        raise _no_recipe(refused, instead)
    return bool(done)


def _craft_in_batches(context: JobContext, step: CraftStep, window: Window, width: int) -> None:
    items = context.registry.items
    left = step.times
    while left:
        context.check()
        before = window.view
        fitting = max(1, _room_for(before, _result_of(context, step)) // step.makes)
        times = min(left, fitting, *(items[item].stack_size for item in step.ingredients))
        plan = ClickPlan(before)
        _add_batch(context, plan, replace(step, times=times), width)
        window.click(plan.clicks)
        if step.item not in (gained := +stacks.gains(before, window.view)):
            raise _no_recipe(step, gained)
        _empty_grid(window, width)
        left -= times


def _add_batch(context: JobContext, plan: ClickPlan, step: CraftStep, width: int) -> None:
    """Fills the grid, takes the result and clears the grid."""
    grid = {
        1 + row * width + column: item
        for row, items in enumerate(step.grid)
        for column, item in enumerate(items)
        if item
    }
    for slot, item in grid.items():
        if plan.move([item], step.times, plan.expected.own, [slot]) < step.times:
            raise Failure(Code.MISSING_ITEMS, f"The {item} for {step.item} ran out.", "Try again.")
    # What a shift-click cannot stow falls on the ground.
    result = _result_of(context, step)
    if _room_for(plan.expected, result) < result.count:
        message = f"There is no room for the {step.item}."
        raise Failure(Code.INVENTORY_FULL, message, "Store or toss something first.")
    plan.take_crafted(_RESULT, result, grid)


def _result_of(context: JobContext, step: CraftStep) -> Stack:
    return Stack(step.item, step.times * step.makes, context.registry.items[step.item].stack_size)


def _no_recipe(step: CraftStep, gained: Counter[str]) -> Failure:
    instead = f" It gave {listed(gained)} instead." if gained else ""
    return Failure(
        Code.NO_RECIPE,
        f"The server does not craft {step.item} from {', '.join(step.ingredients)}.{instead}",
        "Its recipes may differ from the game's own. Get the item another way.",
    )


def _room_for(view: WindowView, stack: Stack) -> int:
    return sum(room_in(view, view.own, stack).values())


def _empty_grid(window: Window, width: int) -> None:
    """Of ingredients after a failure, and of the buckets that a recipe leaves."""
    window.put_down(window.view.own)
    for slot in range(1, width * width + 1):
        window.shift(slot)
