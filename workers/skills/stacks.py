"""Moves items within a window. Every count comes from the window as the server sent it back."""

from collections.abc import Collection, Iterable, Sequence

from ..body import Click
from ..percepts import Stack, View
from ..work import Work

_LEFT, _RIGHT = 0, 1
_PLAIN, _SHIFT = 0, 1
_MOST_FRUITLESS = 4


def contents(view: View, slots: Iterable[int]) -> dict[str, int]:
    found: dict[str, int] = {}
    for slot in slots:
        if stack := view.slots[slot]:
            found[stack.name] = found.get(stack.name, 0) + stack.count
    return found


def count_of(view: View, slots: Iterable[int], names: Collection[str]) -> int:
    return sum(count for name, count in contents(view, slots).items() if name in names)


def room_in(view: View, slots: Iterable[int], stack: Stack) -> dict[int, int]:
    """How many more each slot takes. Those that are begun come first."""
    begun, empty = {}, {}
    for slot in slots:
        if (there := view.slots[slot]) is None:
            empty[slot] = stack.limit
        elif there.merges_with(stack) and there.count < there.limit:
            begun[slot] = there.limit - there.count
    return begun | empty


def has_room_for(work: Work, item: str, count: int = 1) -> bool:
    view = work.body.view()
    stack = Stack(item, count, work.registry.items[item].stack_size)
    return sum(room_in(view, view.own, stack).values()) >= count


class Window:
    def __init__(self, work: Work, view: View) -> None:
        self.view = view
        self._work = work
        self._is_current = True

    def click(self, clicks: Sequence[Click]) -> None:
        self._is_current = False
        self.view = self._work.body.click(self.view.id, clicks)
        self._is_current = True

    @property
    def is_settled(self) -> bool:
        """False when the job was cut off in the middle of a move."""
        return self._is_current and self.view.cursor is None

    def refresh(self) -> None:
        self.click([])

    def shift(self, slot: int) -> int:
        """Sends a slot's stack to the bot's own slots, and returns how many arrived."""
        if (stack := self.view.slots[slot]) is None:
            return 0
        before = self._owned(stack.name)
        self.click([(slot, _LEFT, _SHIFT)])
        return self._owned(stack.name) - before

    def move_one_stack(
        self, names: Collection[str], most: int, source: Sequence[int], target: Sequence[int]
    ) -> tuple[str, int] | None:
        """Between the bot's own slots and others. None when nothing more can be moved."""
        for _ in range(_MOST_FRUITLESS):
            self._work.check()
            options = [
                (stack.count < most, stack.count if stack.count >= most else -stack.count, slot)
                for slot in source
                if (stack := self.view.slots[slot])
                and stack.name in names
                and room_in(self.view, target, stack)
            ]
            if not options or most <= 0:
                return None
            slot = min(options)[-1]
            stack = self.view.slots[slot]
            assert stack
            before = self._owned(stack.name)
            self._carry(slot, stack, most, source, target)
            sign = -1 if slot in self.view.own else 1
            if (moved := sign * (self._owned(stack.name) - before)) > 0:
                return stack.name, moved
        return None

    def move(
        self, names: Collection[str], count: int, source: Sequence[int], target: Sequence[int]
    ) -> int:
        moved = 0
        while step := self.move_one_stack(names, count - moved, source, target):
            moved += step[1]
        return moved

    def _owned(self, name: str) -> int:
        return count_of(self.view, self.view.own, [name])

    def _carry(
        self, slot: int, stack: Stack, most: int, source: Sequence[int], target: Sequence[int]
    ) -> None:
        """Someone else may change a shared slot between two clicks, so the cursor is checked."""
        self.click([(slot, _RIGHT if 2 * most <= stack.count else _LEFT, _PLAIN)])
        if (held := self.view.cursor) and held.merges_with(stack):
            room = room_in(self.view, target, held)
            wanted = min(most, held.count, sum(room.values()))
            if (excess := held.count - wanted) > wanted or room_in(self.view, [slot], held) == {}:
                singles = [free for free, fits in room.items() for _ in range(min(fits, wanted))]
                self.click([(free, _RIGHT, _PLAIN) for free in singles[:wanted]])
            else:
                if excess:
                    self.click([(slot, _RIGHT, _PLAIN)] * excess)
                self._put_down(target, only=held)
        own, shared = (source, target) if slot in self.view.own else (target, source)
        if self.view.cursor and self.view.cursor.merges_with(stack):
            self._put_down([slot], only=stack)
            self._put_down(source, only=stack)
        # What a click has swapped out of a shared slot goes back there.
        self._put_down(shared)
        self._put_down(own)

    def _put_down(self, slots: Sequence[int], only: Stack | None = None) -> None:
        refused: set[int] = set()
        for _ in range(2 * len(slots)):
            if not (held := self.view.cursor) or (only and not held.merges_with(only)):
                return
            room = room_in(self.view, [slot for slot in slots if slot not in refused], held)
            if not room:
                return
            self.click([(next(iter(room)), _LEFT, _PLAIN)])
            if self.view.cursor == held:
                refused.add(next(iter(room)))
