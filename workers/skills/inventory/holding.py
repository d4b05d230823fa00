"""What the bot holds."""

from collections.abc import Collection, Sequence
from itertools import chain

from minefleet.game.drops import block_yields, is_kept_by_silk_touch, sheared_yields
from minefleet.game.registry import BlockType
from minefleet.game.tools import best_tool, yields_drop
from minefleet.plugins import Code, Failure

from ...bot.wire import WindowView
from ...context import JobContext

OFF_HAND = 45
"""Its slot in the inventory window, which is the only one that shows it."""
_SWAP_WITH_HOTBAR, _SHIFT = 2, 1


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


def usable_on(context: JobContext, block: str, inventory: Collection[str]) -> Collection[str]:
    """What is carried, less the tools that would lose the drop that is wanted from the block."""
    if context.wanted_drops.isdisjoint(block_yields(block, context.registry)):
        return inventory
    unfit = only_with_silk_touch(context) if is_kept_by_silk_touch(block) else set()
    if sheared_yields(block, context.registry):
        unfit.add("shears")
    return [name for name in inventory if name not in unfit]


def only_with_silk_touch(context: JobContext) -> set[str]:
    """The tools of which every one that is carried has it."""
    state = context.client.last_state
    return {name for name, uses in state.silk_touch_uses.items() if uses >= state.tool_uses[name]}


def tool_for(context: JobContext, kind: BlockType, inventory: Collection[str]) -> str | None:
    spared = context.saved_tools
    if context.wanted_drops:
        is_cut = not context.wanted_drops.isdisjoint(sheared_yields(kind.name, context.registry))
        if is_cut and "shears" in inventory:
            return "shears"
        inventory = usable_on(context, kind.name, inventory)
    if (silken := context.client.last_state.silk_touch_uses) and is_kept_by_silk_touch(kind.name):
        if not block_yields(kind.name, context.registry):
            # Glass and ice drop to nothing else.
            return best_tool(kind, silken) or min(silken)
        spared |= only_with_silk_touch(context)
    everyday = best_tool(kind, [name for name in inventory if name not in spared])
    return everyday if yields_drop(kind, everyday) else best_tool(kind, inventory)


def hold_tool_for(context: JobContext, kind: BlockType, inventory: Collection[str]) -> None:
    wants_silk = is_kept_by_silk_touch(kind.name) and not block_yields(kind.name, context.registry)
    hold(context, tool_for(context, kind, inventory), silk_touch=wants_silk)


def stow_off_hand(context: JobContext, names: Collection[str]) -> None:
    """Moves any of these out of the off hand, which other windows do not show."""
    if context.client.last_state.equipment.get("off_hand") in names:
        context.client.close()
        context.client.click(0, [(OFF_HAND, 0, _SHIFT)])
        context.client.state()


def hold(context: JobContext, item: str | None, *, silk_touch: bool = False) -> None:
    """With None, holds anything that does not wear out."""
    view = context.client.view()
    hotbar = view.own[-9:]
    held = hotbar[view.held]
    off_hand = [OFF_HAND] if item and view.id == 0 else []
    slots = [slot for slot in (held, *hotbar, *view.own) if _suits(view, slot, item)]
    slots = slots or [slot for slot in off_hand if _suits(view, slot, item)]
    if not slots:
        if item is None:
            return
        raise _not_held(item)
    slots = [s for s in slots if getattr(view.slots[s], "silk_touch", 0) == silk_touch] or slots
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


def hold_nothing(context: JobContext) -> None:
    """Or else something that does nothing to a block. A click with a block may place it."""
    view = context.client.view()
    hotbar = view.own[-9:]
    empty = [slot for slot in (*hotbar, *view.own) if view.slots[slot] is None]
    if not empty:
        inert = [n for n in context.client.last_state.inventory if n.endswith(("pickaxe", "sword"))]
        hold(context, inert[0] if inert else None)
    elif empty[0] in hotbar:
        context.client.select(hotbar.index(empty[0]))
    else:
        context.client.click(view.id, [(empty[0], view.held, _SWAP_WITH_HOTBAR)])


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
