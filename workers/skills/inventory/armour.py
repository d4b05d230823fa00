"""Wearing armour and a shield."""

from ...context import JobContext
from .holding import OFF_HAND

WORN = {
    "head": (5, ("_helmet", "carved_pumpkin")),
    "chest": (6, ("_chestplate", "elytra")),
    "legs": (7, ("_leggings",)),
    "feet": (8, ("_boots",)),
    "off_hand": (OFF_HAND, ("shield", "totem_of_undying")),
}
"""Each place's slot in the inventory window, and how the names of its items end."""

# From the weakest. A totem, an elytra or a pumpkin was put there on purpose, and stays.
_MATERIALS = ("leather", "copper", "golden", "chainmail", "turtle", "iron", "diamond", "netherite")
_RANKS = {name: rank for rank, name in enumerate(("shield", *_MATERIALS), 1)}


def swap(context: JobContext, slot: int, target: int) -> None:
    # The third click puts down what was there before.
    context.client.click(0, [(slot, 0, 0), (target, 0, 0), (slot, 0, 0)])


def put_on(context: JobContext) -> str | None:
    """The best that is carried, in each place."""
    context.client.close()
    view, chosen = context.client.view(), []
    for target, endings in WORN.values():
        worn = getattr(view.slots[target], "name", "")
        pieces = [
            (_rank(stack.name), stack.uses or 0, slot, stack.name)
            for slot in view.own
            if (stack := view.slots[slot])
            and stack.name.endswith(endings[0])
            and stack.name not in context.needs.reserved
        ]
        if pieces and max(pieces)[0] > _rank(worn) and not worn.endswith(endings[1:]):
            *_, slot, name = max(pieces)
            swap(context, slot, target)
            chosen.append(name)
    if not chosen:
        return None
    wearing = context.client.state(confirmed=True).equipment.values()
    done = [name for name in chosen if name in wearing]
    return f"Put on {', '.join(done)}." if done else None


def _rank(name: str) -> int:
    return _RANKS.get(name.partition("_")[0], 0)
