"""Works out a series of clicks ahead, so that they can be sent in one burst. It is pure.

What it expects the window to hold is only for choosing the next click. No count is taken from it.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from ...bot.client import Click
from ...bot.wire import Stack, WindowView

LEFT, RIGHT = 0, 1
PLAIN, SHIFT = 0, 1


def room_in(view: WindowView, slots: Iterable[int], stack: Stack) -> dict[int, int]:
    """How many more each slot takes. Those that are begun come first."""
    begun, empty = {}, {}
    for slot in slots:
        if (there := view.slots[slot]) is None:
            empty[slot] = stack.limit
        elif there.merges_with(stack) and there.count < there.limit:
            begun[slot] = there.limit - there.count
    return begun | empty


def best_source(
    view: WindowView,
    names: Collection[str],
    most: int,
    source: Iterable[int],
    target: Sequence[int],
) -> tuple[int, Stack] | None:
    """The smallest stack that is enough, or else the largest. The bot gets the least worn tool."""
    options = [
        (slot, stack)
        for slot in source
        if (stack := view.slots[slot]) and stack.name in names and room_in(view, target, stack)
    ]
    if not options or most <= 0:
        return None
    options.sort(key=lambda option: (option[1].uses or 0) * (1 if option[0] in view.own else -1))
    enough = [option for option in options if option[1].count >= most]
    return (min if enough else max)(enough or options, key=lambda option: option[1].count)


class ClickPlan:
    def __init__(self, view: WindowView) -> None:
        self.expected = view
        self.clicks: list[Click] = []

    def move(
        self,
        names: Collection[str],
        count: int,
        source: Sequence[int],
        target: Sequence[int],
        *,
        shifts: bool = False,
    ) -> int:
        """Returns how many should move. With `shifts`, a shift click leads to `target`."""
        moved = 0
        while found := best_source(self.expected, names, count - moved, source, target):
            slot, stack = found
            room = sum(room_in(self.expected, target, stack).values())
            part = min(count - moved, stack.count, room)
            if shifts and part == min(stack.count, room):
                self.shift(slot)
                # The game fills a player's slots from the end.
                self._stow(stack, part, target if slot in self.expected.own else target[::-1])
            else:
                self._carry(slot, stack, part, self._stow(stack, part, target))
            self._set(slot, stack, stack.count - part)
            moved += part
        return moved

    def shift(self, slot: int) -> None:
        self.clicks.append((slot, LEFT, SHIFT))

    def take_crafted(self, slot: int, result: Stack, grid: Iterable[int]) -> None:
        """The grid is shifted out too, in case the server does not know the recipe."""
        self.shift(slot)
        self._stow(result, result.count, self.expected.own[::-1])
        for cell in grid:
            self.shift(cell)
            self._set(cell, result, 0)

    def _carry(self, slot: int, stack: Stack, count: int, shares: dict[int, int]) -> None:
        half = (stack.count + 1) // 2
        held = half if count <= half else stack.count
        self.clicks.append((slot, LEFT if held == stack.count else RIGHT, PLAIN))
        if held - count > count:
            for free, share in shares.items():
                self.clicks += [(free, RIGHT, PLAIN)] * share
            self.clicks.append((slot, LEFT, PLAIN))
        else:
            self.clicks += [(slot, RIGHT, PLAIN)] * (held - count)
            self.clicks += [(free, LEFT, PLAIN) for free in shares]

    def _stow(self, stack: Stack, count: int, slots: Sequence[int]) -> dict[int, int]:
        """How many each slot gets."""
        shares = {}
        for slot, room in room_in(self.expected, slots, stack).items():
            if not count:
                break
            shares[slot] = min(room, count)
            count -= shares[slot]
            self._set(slot, stack, stack.limit - room + shares[slot])
        return shares

    def _set(self, slot: int, stack: Stack, count: int) -> None:
        slots = list(self.expected.slots)
        slots[slot] = replace(stack, count=count) if count else None
        self.expected = replace(self.expected, slots=tuple(slots))
