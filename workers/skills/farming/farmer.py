"""Works a field until nothing is left to do. Several bots may share it."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from minefleet.actions.results import FarmData
from minefleet.game.blocks import is_air
from minefleet.game.crops import Crop
from minefleet.game.item_uses import tools_of_kind
from minefleet.models.geometry import Position
from minefleet.plugins import Code, Failure

from ...bot.client import retry_after_reflex
from ...bot.wire import Block
from ...context import JobContext
from .. import claims, protection
from ..inventory import using
from ..inventory.containers import listed
from ..mining import breaking
from ..mining.collecting import Collector
from ..movement import goals, surfacing
from ..movement.walking import approach, no_route, walk
from .crops import CropPicker
from .field import Field, Survey, is_weed

_GATHER = "Give it that, or pass gather=true."
_TEAMMATE_SECONDS = 60
"""How long to wait for places that teammates have claimed."""
_MOST_ROUNDS_AT_ONE_PLACE = 3
"""Soil may be trampled, or dry out, before it is sown."""


class Farmer:
    def __init__(
        self, context: JobContext, field: Field, crop: Crop | None, *, water: bool, gather: bool
    ) -> None:
        self._context = context
        self._field = field
        self._seed = crop.seed if crop else None
        self._waters, self._gathers = water, gather
        self._picker = CropPicker(context)
        self._hoes = tools_of_kind("hoe", context.registry)
        self._tilled = self._watered = 0
        self._failed: dict[Position, Failure] = {}
        self._rounds: dict[Position, int] = {}

    def work(self) -> FarmData:
        """Raises Failure if work remains."""
        client = self._context.client
        approach(self._context, self._field.centre)
        worked_at = client.now()
        while True:
            survey = self._survey()
            if (
                self._each(survey.ripe, self._picker.take)
                or self._water(survey)
                or self._sow(survey)
            ):
                worked_at = client.now()
                continue
            left = [block.position for block in self._unfinished(survey)]
            is_shared = len(claims.unclaimed(self._context, left)) < len(left)
            if not is_shared or client.now() - worked_at > _TEAMMATE_SECONDS:
                break
            retry_after_reflex(client.pause)(0.5)
        self._picker.finish()
        done = self._record(survey := self._survey())
        if done.remaining:
            raise self._shortfall(survey)
        return done

    def _survey(self) -> Survey:
        """Refuses work in a protected region before any is begun."""
        survey = self._field.survey()
        for block in (*survey.ripe, *(survey.bare if self._seed else ())):
            protection.refuse_if_protected(self._context, block.position)
        self._record(survey)
        return survey

    def _unfinished(self, survey: Survey) -> list[Block]:
        return survey.ripe + (survey.bare if self._seed else [])

    def _each(self, blocks: Sequence[Block], work: Callable[[Block], bool]) -> bool:
        """The nearest next. Returns whether any work was done."""
        context, has_worked = self._context, False
        waiting = [block for block in blocks if block.position not in self._failed]
        while waiting:
            here = context.client.state().position
            block = min(waiting, key=lambda one: here.distance_to(one.position.foot))
            waiting.remove(block)
            with claims.claimed(context, block.position) as is_ours:
                try:
                    has_worked |= is_ours and work(block)
                except Failure as failure:
                    if failure.code is Code.INVENTORY_FULL:
                        raise
                    self._failed[block.position] = failure
            if has_worked:
                done = self._progress()
                context.advance(f"Harvested {done.harvested}, and planted {done.planted}.", done)
        self._picker.collect()
        return has_worked

    def _water(self, survey: Survey) -> bool:
        context = self._context
        if not self._waters or (hole := self._field.water_hole(survey)) is None:
            return False
        if not self._have(["water_bucket"]):
            message = f"The soil around {hole} is dry, and the bot carries no water_bucket."
            raise Failure(Code.MISSING_ITEMS, message, _GATHER, missing={"water_bucket": 1})
        with claims.claimed(context, hole) as is_ours:
            if not is_ours:
                retry_after_reflex(context.client.pause)(0.5)
                return True
            self._clear(hole.offset(dy=1))
            self._clear(hole)
            if not using.use_bucket(context, "water_bucket", hole):
                message = f"The server did not let the bot pour water at {hole}."
                raise Failure(Code.NOT_CONFIRMED, message, "The place may lie in someone's claim.")
        self._watered += 1
        context.advance(f"Poured water at {hole}.", self._progress())
        return True

    def _sow(self, survey: Survey) -> bool:
        bare = [soil for soil in survey.bare if soil.position not in self._failed]
        if not (self._seed and bare):
            return False
        if any(soil.name != "farmland" for soil in bare):
            self._have(self._hoes)
        self._have([self._seed], len(bare))
        return self._each(bare, self._sow_one)

    def _sow_one(self, soil: Block) -> bool:
        """Bare farmland dries out, so none is tilled that cannot be sown at once."""
        context, cell = self._context, soil.position
        inventory = context.client.state().inventory
        hoe = next((name for name in self._hoes if name in inventory), None)
        if self._seed not in inventory or not (hoe or soil.name == "farmland"):
            return False
        approach(context, cell)
        soil, above = context.client.blocks([cell, cell.offset(dy=1)])
        if not is_weed(above):
            return False
        self._rounds[cell] = self._rounds.get(cell, 0) + 1
        if self._rounds[cell] > _MOST_ROUNDS_AT_ONE_PLACE:
            message = f"What is sown at {cell} does not stay."
            raise Failure(Code.PLACE_ERROR, message, "Crops need light, such as a torch's.")
        self._clear(above.position)
        if soil.name != "farmland":
            if not using.click_block(context, hoe, cell):
                message = f"The server did not let the bot till the {soil}."
                raise Failure(Code.NOT_CONFIRMED, message, "The place may lie in someone's claim.")
            self._tilled += 1
        self._picker.plant(self._seed, above.position)
        return True

    @retry_after_reflex
    def _clear(self, cell: Position) -> None:
        context = self._context
        if is_air(context.client.block(cell).name):
            return
        approach(context, cell)
        if not walk(context, goals.reach([cell], step_off=context.client.block(cell).solid)):
            raise no_route(context, str(cell))
        collector = Collector(context, digging=False)
        collector.expect_from(cell)
        breaking.clear(context, cell, force=False)
        collector.collect()

    def _have(self, items: Sequence[str], count: int = 1) -> bool:
        """Obtains the first of them, if it lacks them all and may gather."""
        context = self._context
        if self._gathers and sum(context.client.inventory().get(i, 0) for i in items) < count:
            context.run({"action_type": "obtain", "item": items[0], "count": count})
            with suppress(Failure):
                surfacing.return_to(context, self._field.centre)
        return any(item in context.client.inventory() for item in items)

    def _progress(self) -> FarmData:
        return FarmData(
            harvested=self._picker.harvested,
            planted=self._picker.planted,
            tilled=self._tilled,
            watered=self._watered,
        )

    def _record(self, survey: Survey) -> FarmData:
        left = {"growing": len(survey.growing), "remaining": len(self._unfinished(survey))}
        self._context.record(
            done := FarmData(**self._progress().model_dump(exclude_unset=True), **left)
        )
        return done

    def _shortfall(self, survey: Survey) -> Failure:
        inventory, missing = self._context.client.inventory(), {}
        if self._seed and survey.bare:
            if self._seed not in inventory:
                missing[self._seed] = len(survey.bare)
            is_tilled = all(soil.name == "farmland" for soil in survey.bare)
            if not is_tilled and inventory.keys().isdisjoint(self._hoes):
                missing[self._hoes[0]] = 1
        if missing:
            message = f"For the {len(survey.bare)} bare blocks the bot lacks {listed(missing)}."
            return Failure(Code.MISSING_ITEMS, message, _GATHER, missing=missing)
        busy = Failure(Code.CLAIMED, "Teammates are still at work.", "Send the action again.")
        return next(iter(self._failed.values()), busy)
