"""Merges stacks, and carries each item to the container that holds the most of it."""

from collections import Counter
from functools import partial

from minefleet.actions.results import SortData
from minefleet.models.geometry import Position
from minefleet.plugins import Code, Failure
from minefleet.store.knowledge import Container

from ...context import JobContext
from .. import claims
from ..inventory import stacks
from ..inventory.click_plan import LEFT, PLAIN
from ..inventory.containers import listed
from ..inventory.stacks import Transfer, Window
from .storeroom import Storeroom

_MOST_ROUNDS = 50


class Sorter:
    def __init__(self, context: JobContext, storeroom: Storeroom) -> None:
        self._context, self._storeroom = context, storeroom
        self._carried, self._moved = Counter[str](), 0
        self._free: dict[Position, int] = {}
        self._free_before: dict[Position, int] = {}
        self._homes: dict[str, list[Position]] = {}
        """For each item, the containers that hold it, the fullest first."""
        # Two bots would undo each other's work, so they take turns at a place that no block has.
        self._turn = Position(x=0, y=-2048, z=0)

    def sort(self) -> SortData:
        context = self._context
        context.record(SortData(moved=0, freed=0))
        with claims.in_turn(context, self._turn, poll_seconds=1):
            self._round()
            for _ in range(_MOST_ROUNDS):
                before = _order_in(boxes := self._storeroom.containers())
                self._homes = _homes_in(boxes)
                # The second round delivers to the containers that the first had passed already.
                self._round(takes=True)
                self._round()
                self._carried -= self._storeroom.put(self._carried)
                if self._carried or _order_in(self._storeroom.containers()) <= before:
                    break
        if self._carried:
            message = f"Storage has no room for {listed(self._carried)}, which the bot carries."
            raise Failure(Code.CONTAINER_FULL, message, "Give it more containers with add_storage.")
        return self._progress()

    def _round(self, *, takes: bool = False) -> None:
        for box in self._storeroom.containers():
            claims.claim(self._context, self._turn)
            strays = [item for item in box.contents if takes and self._is_astray(item, box)]
            arrivals = [item for item in self._carried if self._belongs(item, box)]
            if strays or arrivals or box.position not in self._free:
                self._storeroom.visit(box.position, partial(self._work, box, strays, arrivals))

    def _work(self, box: Container, strays: list[str], arrivals: list[str], window: Window) -> None:
        slots, before = window.view.other, window.view
        self._free_before.setdefault(box.position, before.slots[: len(slots)].count(None))
        try:
            window.transfer([Transfer([i], box.contents[i], False) for i in strays], slots)
            _merge(window)
            puts = [Transfer([i], self._carried[i], True) for i in arrivals if i not in strays]
            window.transfer(puts, slots)
        finally:
            gains = stacks.gains(before, window.view)
            self._carried = +Counter(
                {i: self._carried[i] + gains[i] for i in {*self._carried, *gains}}
            )
            self._moved += (-gains).total()
            self._free[box.position] = window.view.slots[: len(slots)].count(None)
        if window.view.slots != before.slots:
            self._context.advance(f"Moved {self._moved} items.", self._progress())

    def _better_homes(self, item: str, box: Container) -> list[Position]:
        homes = self._homes.get(item, [])
        return homes[: homes.index(box.position)] if box.position in homes else homes

    def _is_astray(self, item: str, box: Container) -> bool:
        """Whether a fuller container has room for it, or may get some."""
        mixed = {home for homes in self._homes.values() for home in homes[1:]}
        return any(self._free.get(home) or home in mixed for home in self._better_homes(item, box))

    def _belongs(self, item: str, box: Container) -> bool:
        is_home = box.position in self._homes.get(item, ())
        return is_home and not any(map(self._free.get, self._better_homes(item, box)))

    def _progress(self) -> SortData:
        freed = sum(self._free[cell] - before for cell, before in self._free_before.items())
        return SortData(moved=self._moved, freed=freed)


def _merge(window: Window) -> None:
    """The last stack that is not full goes onto the first of its kind."""
    for slot in reversed(window.view.other):
        for first in range(slot):
            stack, there = window.view.slots[slot], window.view.slots[first]
            if (
                stack
                and there
                and stack.merges_with(there)
                and max(stack.count, there.count) < there.limit
            ):
                window.click([(slot, LEFT, PLAIN), (first, LEFT, PLAIN)])
                window.put_down([slot, *window.view.other])


def _homes_in(boxes: list[Container]) -> dict[str, list[Position]]:
    held = [
        (-count, box.position.xyz, item, box)
        for box in boxes
        for item, count in box.contents.items()
    ]
    homes: dict[str, list[Position]] = {}
    for *_, item, box in sorted(held, key=lambda entry: entry[:3]):
        homes.setdefault(str(item), []).append(box.position)
    return homes


def _order_in(boxes: list[Container]) -> int:
    """It grows whenever items join a larger lot of their kind, so the work comes to an end."""
    return sum(count**2 for box in boxes for count in box.contents.values())
