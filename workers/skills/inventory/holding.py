"""What the bot holds."""

from collections.abc import Collection, Sequence
from itertools import chain

from minefleet.game.registry import BlockType
from minefleet.game.tools import best_tool, yields_drop
from minefleet.plugins import Code, Failure

from ...bot.wire import WindowView
from ...context import JobContext

_SWAP_WITH_HOTBAR = 2


def carried(context: JobContext, names: Sequence[str]) -> str:
    """The first of the names that the bot carries."""
    inventory = context.client.state().inventory
    if name := next((name for name in names if name in inventory), None):
        return name
    raise Failure(
        Code.MISSING_ITEMS,
        f"The bot carries no {names[0]}.",
        f"Get some first, for example with `obtain item={names[0]}`.",
    )


def count(context: JobContext, items: Collection[str]) -> int:
    """How many of them the bot carries, as the server has confirmed."""
    inventory = context.client.inventory()
    return sum(inventory.get(item, 0) for item in items)


def tool_for(context: JobContext, kind: BlockType, inventory: Collection[str]) -> str | None:
    everyday = best_tool(kind, [name for name in inventory if name not in context.saved_tools])
    return everyday if yields_drop(kind, everyday) else best_tool(kind, inventory)


def hold(context: JobContext, item: str | None) -> None:
    """With None, holds anything that does not wear out."""
    view = context.client.view()
    hotbar = view.own[-9:]
    held = hotbar[view.held]
    slots = [slot for slot in (held, *hotbar, *view.own) if _suits(view, slot, item)]
    if not slots:
        if item is None:
            return
        raise _not_held(item)
    # The most worn one first, which frees its slot soonest.
    slot = min(slots, key=lambda slot: getattr(view.slots[slot], "uses", None) or 0)
    if slot not in hotbar:
        # A tool stays in the hotbar if it can, since fetching it back takes a round trip.
        empty = (free for free in hotbar if view.slots[free] is None)
        plain = (free for free in (held, *hotbar[::-1]) if _suits(view, free, None))
        target = next(chain(empty, plain), held)
        view = context.client.click(view.id, [(slot, hotbar.index(target), _SWAP_WITH_HOTBAR)])
        if item and not _suits(view, target, item):
            raise _not_held(item)
        slot = target
    if slot != held:
        context.client.select(hotbar.index(slot))


def _suits(view: WindowView, slot: int, item: str | None) -> bool:
    stack = view.slots[slot]
    if item is None:
        return stack is None or stack.uses is None
    return stack is not None and stack.name == item


def _not_held(item: str) -> Failure:
    return Failure(
        Code.TOOL_ERROR,
        f"The server did not let the bot take the {item} in hand.",
        "Check that it still carries one, and try again.",
    )
