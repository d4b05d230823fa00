"""Works towards an item, planning again after each step from what is really carried."""

import math
import sys
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

from minefleet.actions.results import CraftingData
from minefleet.game.food import is_food
from minefleet.game.planner.planning import plan
from minefleet.game.planner.types import (
    CraftStep,
    HuntStep,
    MineStep,
    NoRecipe,
    PlannerInput,
    SmeltStep,
    Step,
    StepKind,
    UseStep,
    exchange,
)
from minefleet.models.geometry import Position
from minefleet.plugins import Code, Failure

from ...bot.bridge import BridgeError
from ...bot.wire import Block
from ...bot.wire.envelope import ErrorCode
from ...context import JobContext
from .. import claims
from ..inventory import holding
from ..inventory.containers import listed
from ..storage import supplies
from ..storage.storeroom import Storeroom
from .recipes import craft, crafts_done
from .smelting import fuelled_for, smelt
from .stations import FURNACE, TABLE, Stations

_MOST_IDLE_STEPS = 6
_MOST_CRAFTS_AT_ONCE = 6


class Crafter:
    """Crafts and smelts. `Obtainer` adds the gathering."""

    def __init__(
        self, context: JobContext, allowed: StepKind, last: StepKind | None = None
    ) -> None:
        self.context = context
        self.stations = Stations(context)
        self.storeroom = Storeroom(context, within=supplies.NEARBY)
        self.kept: Collection[str] = ()
        """Items that no plan may use."""
        self._allowed = allowed
        self._last = last
        self._fuelled: dict[Position, int] = {}
        """What each furnace that the bot has looked into can smelt with its own fuel."""

    def make(self, goal: tuple[str, ...], total: int) -> int:
        """Goes on until `total` of the goal are carried. Returns how many were gained."""
        context = self.context
        context.record(CraftingData(item=goal[0], made=0, steps=[], step_seconds=[]))
        context.count_gains_as("gained")
        context.needs.reserve(goal)
        first, idle_steps = self.carried(goal), 0
        try:
            while (lacking := total - self.carried(goal)) > 0:
                if self._draw_from_storage(goal, lacking):
                    self._note_gain(goal, first)
                    continue
                steps = self._next_steps(goal, lacking)
                before = context.client.last_state.inventory
                inputs = (item for step in steps for item in exchange(step)[0])
                context.needs.reserve(item for item in inputs if is_food(item, context.registry))
                self.take_step(steps)
                self._note_gain(goal, first)
                idle_steps = idle_steps + 1 if context.client.last_state.inventory == before else 0
                if idle_steps >= _MOST_IDLE_STEPS:
                    message = f"The work on {goal[0]} is making no progress."
                    raise Failure(Code.NOT_CONFIRMED, message, "Move elsewhere, and try again.")
        except Failure:
            self._note_gain(goal, first)
            raise
        return self.carried(goal) - first

    @property
    def recorded(self) -> CraftingData:
        return CraftingData.model_validate(self.context.data)

    def carried(self, items: Collection[str]) -> int:
        return holding.count(self.context, items)

    def plan(
        self,
        goal: tuple[str, ...],
        count: int,
        allowed: StepKind,
        last: StepKind | None = None,
        stock: Counter[str] | None = None,
    ) -> tuple[Step, ...]:
        """It counts on the `stock` as if that were carried."""
        return self._solve(goal, count, self._survey(stock)[0], allowed, last)

    def make_extra(self, item: str, count: int, allowed: StepKind = StepKind.CRAFT) -> None:
        """Something that the plan does not ask for, if what is carried suffices."""
        with suppress(Failure):
            total = self.carried([item]) + count
            for _ in range(len(self.plan((item,), count, allowed))):
                if (lacking := total - self.carried([item])) > 0:
                    Crafter.take_step(self, self.plan((item,), lacking, allowed))

    def in_sight(self) -> frozenset[str]:
        return frozenset()

    def note_scarce_stations(self) -> None:
        """Only a bot that gathers walks far for one."""

    def take_step(self, steps: tuple[Step, ...]) -> None:
        """The first, or the first few crafts. A station that has gone is left to the next plan."""
        batch = _leading_crafts(steps) or steps[:1]
        self.context.report(f"Next: {', '.join(map(describe_step, batch))}.", always=True)
        try:
            with self.recording(*batch):
                self._use_station(batch)
        except Failure as failure:
            # A teammate may have dug away the path to a table. A furnace may hold our items.
            is_cut_off = failure.code is Code.UNREACHABLE and isinstance(batch[0], CraftStep)
            if failure.code is not Code.NO_CONTAINER and not is_cut_off:
                raise
        except BridgeError as stop:
            if stop.code is not ErrorCode.WINDOW_CLOSED:
                raise

    @contextmanager
    def recording(self, *steps: Step) -> Iterator[None]:
        """Lists as much of the steps as the inventory shows to be done, however they end."""
        context = self.context
        before, began = context.client.last_state.inventory, context.client.now()
        try:
            yield
            context.client.inventory()
        finally:
            change = Counter(context.client.last_state.inventory)
            change.subtract(before)
            done, earlier = _parts_done(steps, change), self.recorded
            texts = earlier.steps + [describe_step(step) for step in done]
            seconds = [round((context.client.now() - began) / len(done), 1) for _ in done]
            context.record(CraftingData(steps=texts, step_seconds=earlier.step_seconds + seconds))

    def _survey(self, stock: Counter[str] | None = None) -> tuple[PlannerInput, Block | None]:
        """What the planner is told, and the furnace that it may count on."""
        state = self.context.client.state()
        inventory = Counter(state.inventory) + (stock or Counter())
        # A Silk Touch tool would not give the drops that the plan counts on.
        unfit = {*self.kept, *holding.only_with_silk_touch(self.context)}
        self.note_scarce_stations()
        table, furnace = map(self.stations.nearby, (TABLE, FURNACE))
        situation = PlannerInput(
            {item: count for item, count in inventory.items() if item not in unfit},
            {tool: n - state.silk_touch_uses.get(tool, 0) for tool, n in state.tool_uses.items()},
            frozenset(block.name for block in (table, furnace) if block),
            self.in_sight(),
            self._fuelled.get(furnace.position, 0) if furnace else 0,
        )
        return situation, furnace

    def _solve(
        self,
        goal: tuple[str, ...],
        count: int,
        situation: PlannerInput,
        allowed: StepKind,
        last: StepKind | None,
    ) -> tuple[Step, ...]:
        try:
            found = plan(goal, count, situation, self.context.registry, means=allowed, last=last)
        except NoRecipe as error:
            cause, _, fix = str(error).rpartition(". ")
            raise Failure(Code.NO_RECIPE, f"{cause}.", fix) from None
        if found.missing:
            raise Failure(
                Code.MISSING_ITEMS,
                f"For {count} {goal[0]} the bot lacks {listed(found.missing)}.",
                "Take that from a chest, or have it given."
                if StepKind.GATHER in allowed
                else f"Get that first, or let `obtain item={goal[0]}` do it all.",
                missing=found.missing,
            )
        return found.steps

    def _next_steps(self, goal: tuple[str, ...], lacking: int) -> tuple[Step, ...]:
        """It first looks into the furnace, if fuel in it would save the bot some gathering."""
        situation, furnace = self._survey()

        def gathering(fuelled: int) -> float:
            supposed = replace(situation, fuelled=fuelled)
            try:
                steps = self._solve(goal, lacking, supposed, self._allowed, self._last)
            except Failure:
                return math.inf
            return sum(step.count for step in steps if isinstance(step, MineStep))

        if furnace and StepKind.SMELT in self._allowed and furnace.position not in self._fuelled:
            self._fuelled[furnace.position] = 0
            if gathering(sys.maxsize) < gathering(0):
                with suppress(Failure):
                    self._fuelled[furnace.position] = fuelled_for(self.context, furnace)
                situation, _ = self._survey()
        return self._solve(goal, lacking, situation, self._allowed, self._last)

    def _draw_from_storage(self, goal: tuple[str, ...], lacking: int) -> bool:
        """All that the plan needs of it, at once, so that no teammate plans on the same stack."""
        context, storeroom = self.context, self.storeroom
        known = context.registry.items
        if not (stock := Counter({k: n for k, n in storeroom.stock().items() if k in known})):
            return False
        is_stocked = StepKind.GATHER in self._allowed and any(stock[item] for item in goal)
        if is_stocked and storeroom.take(goal, lacking):
            return True
        for item in goal:
            del stock[item]
        steps = self.plan(goal, lacking, self._allowed, self._last, stock)
        nearby = [name for name in (TABLE, FURNACE) if self.stations.nearby(name)]
        drawn = supplies.drawn_from(context, steps, stock, nearby)
        context.needs.reserve(drawn)
        taken = [storeroom.take([item], count) for item, count in drawn.items()]
        # If a chest had changed, the next plan goes by what is known of it now.
        return any(taken)

    def _use_station(self, steps: Sequence[Step]) -> None:
        context, first = self.context, steps[0]
        crafts = [step for step in steps if isinstance(step, CraftStep)]
        if crafts and not any(step.needs_table for step in crafts):
            craft(context, crafts, None)
            return
        if not (station := self.stations.provide(TABLE if crafts else FURNACE)):
            return
        # Whatever goes wrong with this one, the next plan does without it.
        self.stations.reject(station)
        if crafts:
            # A table can be shared. The claim only keeps its owner from taking it away.
            with claims.claimed(context, station.position):
                craft(context, crafts, station)
        elif isinstance(first, SmeltStep):
            if not smelt(context, first, station, waits=FURNACE in self.stations.scarce):
                return
            # The next plan looks again, since a teammate may have used some too.
            self._fuelled.pop(station.position, None)
        self.stations.accept(station)

    def _note_gain(self, goal: tuple[str, ...], first: int) -> None:
        if (made := self.carried(goal) - first) > self.recorded.made:
            self.context.advance(f"Got {made} {goal[0]}.", CraftingData(made=made))


def _leading_crafts(steps: Sequence[Step]) -> Sequence[Step]:
    """Those that can follow each other at one place. A new table must be placed first."""
    crafts: list[CraftStep] = []
    for step in steps[:_MOST_CRAFTS_AT_ONCE]:
        if not isinstance(step, CraftStep) or any(made.item == TABLE for made in crafts):
            break
        crafts.append(step)
    return crafts


def _parts_done(steps: Sequence[Step], change: Counter[str]) -> Sequence[Step]:
    step, gained = steps[0], +change
    if isinstance(step, CraftStep):
        return crafts_done([one for one in steps if isinstance(one, CraftStep)], change)[0]
    if isinstance(step, SmeltStep):
        return [replace(step, count=gained[step.output])] if gained[step.output] else []
    if isinstance(step, UseStep):
        return [replace(step, count=gained[step.use.item])] if gained[step.use.item] else []
    items = tuple(sorted(step.items, key=lambda item: -gained[item]))
    count = sum(gained[item] for item in items)
    return [replace(step, items=items, count=count)] if count else []


def describe_step(step: Step) -> str:
    match step:
        case MineStep():
            return f"mine {step.count} {step.items[0]}"
        case HuntStep():
            return f"hunt for {step.count} {step.items[0]}"
        case UseStep(use):
            return f"use {use.input or use.tools[0]} for {step.count} {use.item}"
        case CraftStep():
            return f"craft {step.times * step.makes} {step.item}"
        case SmeltStep(fuel=""):
            return f"smelt {step.count} {step.input} with the furnace's fuel"
        case SmeltStep():
            return f"smelt {step.count} {step.input} with {step.fuel_count} {step.fuel}"
