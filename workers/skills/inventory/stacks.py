"""Moves items within a window. Every count comes from the window as the server sent it back."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from minefleet.models.geometry import Position

from ...bot.client import Click
from ...bot.wire import Stack, WindowView
from ...context import JobContext
from .click_plan import LEFT, PLAIN, RIGHT, SHIFT, ClickPlan, best_source, room_in

_MOST_FAILED_TRIES = 4


@dataclass(frozen=True)
class Transfer:
    names: Collection[str]
    count: int
    puts: bool
    """Out of the bot's own slots, and not into them."""


def contents(view: WindowView, slots: Iterable[int]) -> dict[str, int]:
    found: dict[str, int] = {}
    for slot in slots:
        if stack := view.slots[slot]:
            found[stack.name] = found.get(stack.name, 0) + stack.count
    return found


def count_of(view: WindowView, slots: Iterable[int], names: Collection[str]) -> int:
    return sum(count for name, count in contents(view, slots).items() if name in names)


def gains(before: WindowView, after: WindowView) -> Counter[str]:
    """What clicks have added to the bot's own slots, or taken from them. Pickups are left out."""
    gained = Counter(contents(after, after.own))
    gained.subtract(contents(before, before.own))
    gained.subtract(Counter(after.picked_up) - Counter(before.picked_up))
    return gained


def has_room_for(context: JobContext, item: str, count: int = 1) -> bool:
    view = context.client.view()
    stack = Stack(item, count, context.registry.items[item].stack_size)
    return sum(room_in(view, view.own, stack).values()) >= count


class Window:
    def __init__(
        self, context: JobContext, view: WindowView, unopened: Position | None = None
    ) -> None:
        self.view = view
        self.unopened = unopened
        """The block that the first clicks will open, while the view is only foreseen."""
        self.strays: set[str] = set()
        """Items that came to the bot by mistake, because someone else had changed a slot."""
        self._context = context
        self._is_current = True

    def click(self, clicks: Sequence[Click]) -> None:
        self._is_current = False
        self.view = self._context.client.click(self.view.id, clicks, self.unopened)
        self.unopened = None
        self._is_current = True

    @property
    def is_settled(self) -> bool:
        """False when the job was cut off in the middle of a move."""
        return self._is_current and self.view.cursor is None

    def refresh(self) -> None:
        self.click([])

    def watch(self, seconds: float) -> None:
        """Takes in what the server sends by itself. A change of a slot ends the wait."""
        if (view := self._context.client.await_slots(seconds)).id == self.view.id:
            self.view = view
        else:
            self.refresh()

    def shift(self, slot: int) -> int:
        """Sends a slot's stack to the bot's own slots, and returns how many arrived."""
        if (stack := self.view.slots[slot]) is None:
            return 0
        before = self.view
        self.click([(slot, LEFT, SHIFT)])
        return gains(before, self.view)[stack.name]

    def move(
        self, names: Collection[str], count: int, source: Sequence[int], target: Sequence[int]
    ) -> int:
        """Between the bot's own slots and others. Returns how many were moved."""
        puts, before = source[0] in self.view.own, self.view
        transfer = Transfer(names, count, puts)
        self.transfer([transfer], target if puts else source)
        return self.moved_since(before, transfer)

    def moved_since(self, before: WindowView, transfer: Transfer) -> int:
        gained = gains(before, self.view)
        return sum(gained[name] for name in set(transfer.names)) * (-1 if transfer.puts else 1)

    def transfer(self, transfers: Sequence[Transfer], shared: Sequence[int]) -> None:
        """Moves as much as can be moved, in one burst. No two may name the same item.

        Someone else may change a shared slot while the clicks are on their way. What has then
        come out wrong is put right click by click.
        """
        before, own = self.view, self.view.own
        plan = ClickPlan(before)
        for one in transfers:
            source, target = (own, shared) if one.puts else (shared, own)
            plan.move(one.names, one.count, source, target, shifts=shared == before.other)
        if not plan.clicks:
            return
        self._context.check()
        self.click(plan.clicks)
        if self.view.slots != plan.expected.slots or self.view.cursor:
            self._give_back(before, {name for one in transfers for name in one.names}, shared)
        # A later transfer may have made room for an earlier one, so this is done in any case.
        for one in transfers:
            source, target = (own, shared) if one.puts else (shared, own)
            lacking = one.count - self.moved_since(before, one)
            self._move_stepwise(one.names, lacking, source, target)
            self._move_stepwise(one.names, -lacking, target, source)

    def put_down(self, slots: Sequence[int], only: Stack | None = None) -> None:
        """Empties the cursor into these slots, as far as they take it."""
        refused: set[int] = set()
        for _ in range(2 * len(slots)):
            if not (held := self.view.cursor) or (only and not held.merges_with(only)):
                return
            room = room_in(self.view, [slot for slot in slots if slot not in refused], held)
            if not room:
                return
            self.click([(next(iter(room)), LEFT, PLAIN)])
            if self.view.cursor == held:
                refused.add(next(iter(room)))

    def _give_back(self, before: WindowView, named: Collection[str], shared: Sequence[int]) -> None:
        """What is on the cursor, and what was not asked for."""
        own = self.view.own
        self.put_down(shared)
        self.put_down(own)
        for name, count in gains(before, self.view).items():
            if name not in named and count > 0:
                self.strays.add(name)
                changed = [slot for slot in own if self.view.slots[slot] != before.slots[slot]]
                self._move_stepwise([name], count, changed, shared)

    def _move_stepwise(
        self, names: Collection[str], count: int, source: Sequence[int], target: Sequence[int]
    ) -> None:
        failed_tries = 0
        while failed_tries < _MOST_FAILED_TRIES and (
            found := best_source(self.view, names, count, source, target)
        ):
            self._context.check()
            (slot, stack), before = found, self.view
            self._carry(slot, stack, count, source, target)
            moved = self.moved_since(before, Transfer([stack.name], count, slot in before.own))
            count -= moved
            failed_tries = 0 if moved > 0 else failed_tries + 1

    def _carry(
        self, slot: int, stack: Stack, most: int, source: Sequence[int], target: Sequence[int]
    ) -> None:
        """Someone else may change a shared slot between two clicks, so the cursor is checked."""
        self.click([(slot, RIGHT if 2 * most <= stack.count else LEFT, PLAIN)])
        if (held := self.view.cursor) and held.merges_with(stack):
            room = room_in(self.view, target, held)
            wanted = min(most, held.count, sum(room.values()))
            if (excess := held.count - wanted) > wanted or room_in(self.view, [slot], held) == {}:
                singles = [free for free, fits in room.items() for _ in range(min(fits, wanted))]
                self.click([(free, RIGHT, PLAIN) for free in singles[:wanted]])
            else:
                if excess:
                    self.click([(slot, RIGHT, PLAIN)] * excess)
                self.put_down(target, only=held)
        own, shared = (source, target) if slot in self.view.own else (target, source)
        if self.view.cursor and self.view.cursor.merges_with(stack):
            self.put_down([slot], only=stack)
            self.put_down(source, only=stack)
        # What a click has swapped out of a shared slot goes back there.
        self.put_down(shared)
        self.put_down(own)
