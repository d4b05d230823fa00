"""Compares what has come into the inventory with what the mined blocks should have given."""

from minefleet.game.planner.types import MineStep
from minefleet.plugins import Code, Failure

_MOST_LOST = 8
"""Items that should have come and have not, after which the bot tries another place."""
_MOST_BAD_PLACES = 3


class YieldTracker:
    def __init__(self, step: MineStep, average: float, carried: int) -> None:
        """`average` is what one block gives."""
        self._step, self._average = step, average
        self._first = self._carried = carried
        self._collected = self._collected_before = self._settled_before = self._bad_places = 0

    def lacking(self, carried: int) -> int:
        """Also notes the count. What is used up later, such as iron for armour, was not lost."""
        self._collected += max(0, carried - self._carried)
        self._carried = carried
        return self._step.count - (carried - self._first)

    def is_losing_drops(self, mined: int, pending: int) -> bool:
        """Whether most is lost here. Raises Failure when other places were no better."""
        settled = mined - pending
        due = (settled - self._settled_before) * self._average
        lost = due - (self._collected - self._collected_before)
        if lost < max(_MOST_LOST, due / 2):
            return False
        self._settled_before, self._collected_before = settled, self._collected
        self._bad_places += 1
        if self._bad_places < _MOST_BAD_PLACES:
            return True
        step = self._step
        raise Failure(
            Code.NOT_CONFIRMED,
            f"Mining {mined} {step.blocks[0]} gave only {self._collected} {step.items[0]}.",
            "The drops are out of reach, or the server withholds them. Try another place.",
        )
