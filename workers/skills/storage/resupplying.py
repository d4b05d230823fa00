"""Keeps a long job going: a trip to storage for room, a tool or food, and back to the work."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from minefleet.game.food import HUNGRY
from minefleet.plugins import Code, Failure

from ...context import JobContext
from ..inventory import eating
from ..mining.safety import MissingTool
from ..movement import goals
from . import supplies
from .returning import walk_back
from .storeroom import Storeroom

_T = TypeVar("_T")
_TRIP_SECONDS = 600


class Resupplier:
    def __init__(self, context: JobContext) -> None:
        self._context = context
        self._storeroom = Storeroom(context, within=supplies.NEARBY)
        self._may_have_food = True

    def during(self, work: Callable[[], _T]) -> _T:
        """`work` must be able to go on where it has stopped. With no storage, it fails as usual."""
        context = self._context
        while True:
            is_hungry = self._may_have_food and context.client.last_state.food < HUNGRY
            if is_hungry and not eating.next_meal(context):
                self._may_have_food = self._trip(
                    lambda: supplies.fetch_food(context, self._storeroom)
                )
            try:
                return work()
            except MissingTool as lack:
                if supplies.is_equipped(context, lack.kind) or not self._trip(
                    partial(self._equip, lack)
                ):
                    raise
            except Failure as failure:
                if failure.code is not Code.INVENTORY_FULL or not self._trip(self._unload):
                    raise

    def _equip(self, lack: MissingTool) -> bool:
        return supplies.equip(self._context, self._storeroom, lack.kind, or_make=True)

    def _unload(self) -> bool:
        """What the job has gathered. What the bot brought along stays with it."""
        context = self._context
        spare = supplies.spare_items(context, context.needs.reserved)
        stored = self._storeroom.put(spare - Counter(context.before.inventory))
        context.count_as_gained(stored)
        if stored:
            context.warn("The inventory was full, so some of what it collected is in storage.")
        return bool(stored)

    def _trip(self, errand: Callable[[], bool]) -> bool:
        context = self._context
        if not self._storeroom.exists():
            return False
        place, own_time = context.feet(), context.clock.remaining
        context.clock.allow(own_time + _TRIP_SECONDS)
        is_done = errand()
        walk_back(context, place, lambda: goals.at(place))
        return is_done
