"""Works towards an item, planning again after each step from what is really carried."""

import time
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace

from minefleet.game.planner import Craft, Hunt, Means, Mine, NoRecipe, Situation, Smelt, Step, plan
from minefleet.results import Code

from ..bridge import BridgeStop
from ..failure import Failure
from ..work import Work
from . import claims
from .containers import listed
from .crafting import craft
from .smelting import smelt
from .stations import FURNACE, TABLE, Stations

_MOST_IDLE_STEPS = 6


class Maker:
    """Crafts and smelts. `Obtainer` adds the gathering."""

    def __init__(self, work: Work, means: Means, last: Means | None = None) -> None:
        self.work = work
        self.stations = Stations(work)
        self.kept: Collection[str] = ()
        """Items that no plan may use."""
        self._means = means
        self._last = last

    def make(self, goal: tuple[str, ...], total: int) -> int:
        """Goes on until `total` of the goal are carried. Returns how many were gained."""
        work = self.work
        work.data |= {"item": goal[0], "made": 0, "steps": [], "step_seconds": []}
        work.count_gains_as("gained")
        first, idle_steps = self.carried(goal), 0
        try:
            while (lacking := total - self.carried(goal)) > 0:
                before = work.body.last_state.inventory
                self.take_step(self.plan(goal, lacking, self._means, self._last))
                self._note_gain(goal, first)
                idle_steps = idle_steps + 1 if work.body.last_state.inventory == before else 0
                if idle_steps >= _MOST_IDLE_STEPS:
                    message = f"The work on {goal[0]} makes no headway."
                    raise Failure(Code.NOT_CONFIRMED, message, "Move elsewhere, and try again.")
        except Failure:
            self._note_gain(goal, first)
            raise
        return self.carried(goal) - first

    def carried(self, items: Collection[str]) -> int:
        inventory = self.work.body.inventory()
        return sum(inventory.get(item, 0) for item in items)

    def plan(
        self, goal: tuple[str, ...], count: int, means: Means, last: Means | None = None
    ) -> tuple[Step, ...]:
        state = self.work.body.state()
        situation = Situation(
            {item: count for item, count in state.inventory.items() if item not in self.kept},
            state.tool_uses,
            frozenset(name for name in (TABLE, FURNACE) if self.stations.nearby(name)),
            self.in_sight(),
        )
        try:
            found = plan(goal, count, situation, self.work.registry, means=means, last=last)
        except NoRecipe as error:
            cause, _, mend = str(error).rpartition(". ")
            raise Failure(Code.NO_RECIPE, f"{cause}.", mend) from None
        if found.missing:
            raise Failure(
                Code.MISSING_ITEMS,
                f"For {count} {goal[0]} the bot lacks {listed(found.missing)}.",
                "Take that from a chest, or have it given."
                if Means.GATHER in means
                else f"Get that first, or let `obtain item={goal[0]}` do it all.",
                missing=found.missing,
            )
        return found.steps

    def in_sight(self) -> frozenset[str]:
        return frozenset()

    def take_step(self, steps: tuple[Step, ...]) -> None:
        """The first of them. A station that has gone leaves it to the next plan."""
        work, step = self.work, steps[0]
        work.report(f"Next: {words_for(step)}.", always=True)
        try:
            with self.recording(step):
                self._use_station(step)
        except Failure as failure:
            if failure.code is not Code.NO_CONTAINER:
                raise
        except BridgeStop as stop:
            if stop.code != "WINDOW_CLOSED":
                raise

    @contextmanager
    def recording(self, step: Step) -> Iterator[None]:
        """Lists as much of the step as the inventory shows to be done, however it ends."""
        work = self.work
        before, began = Counter(work.body.last_state.inventory), time.monotonic()
        try:
            yield
            work.body.inventory()
        finally:
            if done := _part_done(step, Counter(work.body.last_state.inventory) - before):
                work.data["steps"].append(words_for(done))
                work.data["step_seconds"].append(round(time.monotonic() - began, 1))

    def _use_station(self, step: Step) -> bool:
        work = self.work
        if isinstance(step, Craft) and not step.needs_table:
            craft(work, step, None)
            return True
        if not (station := self.stations.provide(TABLE if isinstance(step, Craft) else FURNACE)):
            return False
        # Whatever goes wrong with this one, the next plan does without it.
        self.stations.reject(station)
        if isinstance(step, Craft):
            # A table can be shared. The claim only keeps its owner from taking it away.
            with claims.claimed(work, station.position):
                craft(work, step, station)
        elif isinstance(step, Smelt) and not smelt(work, step, station):
            return False
        self.stations.accept(station)
        return True

    def _note_gain(self, goal: tuple[str, ...], first: int) -> None:
        if (made := self.carried(goal) - first) > self.work.data["made"]:
            self.work.advance(f"Got {made} {goal[0]}.", made=made)


def _part_done(step: Step, gained: Counter[str]) -> Step | None:
    if isinstance(step, Craft):
        times = min(step.times, gained[step.item] // step.makes)
        return replace(step, times=times) if times else None
    if isinstance(step, Smelt):
        return replace(step, count=gained[step.output]) if gained[step.output] else None
    items = tuple(sorted(step.items, key=lambda item: -gained[item]))
    count = sum(gained[item] for item in items)
    return replace(step, items=items, count=count) if count else None


def words_for(step: Step) -> str:
    match step:
        case Mine():
            return f"mine {step.count} {step.items[0]}"
        case Hunt():
            return f"hunt for {step.count} {step.items[0]}"
        case Craft():
            return f"craft {step.times * step.makes} {step.item}"
        case Smelt():
            return f"smelt {step.count} {step.input} with {step.fuel_count} {step.fuel}"
