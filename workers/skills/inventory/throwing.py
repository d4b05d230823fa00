"""Throwing items out of the inventory."""

from collections.abc import Collection

from ...context import JobContext
from . import holding, stacks

_ONE, _WHOLE_STACK = 0, 1
_THROW = 4


def throw(context: JobContext, names: Collection[str], count: int) -> int:
    """Where the bot looks. Returns how many the server has taken out of the inventory."""
    holding.stow_off_hand(context, names)
    view = context.client.view()
    clicks: list[tuple[int, int, int]] = []
    left = count
    for slot in view.own:
        if left and (stack := view.slots[slot]) and stack.name in names:
            is_whole = stack.count <= left
            clicks += [(slot, _WHOLE_STACK, _THROW)] if is_whole else [(slot, _ONE, _THROW)] * left
            left -= min(left, stack.count)
    after = context.client.click(view.id, clicks)
    return -sum(count for name, count in stacks.gains(view, after).items() if name in names)
