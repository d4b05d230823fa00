"""Sleeping in a bed that stands nearby, or in one that the bot puts down."""

import math
from contextlib import suppress

from minefleet.game.blocks import is_air
from minefleet.models.geometry import SIDES, Position
from minefleet.plugins import Code, Failure

from ...bot.client import retry_after_reflex
from ...bot.wire.answers import BedOutcome
from ...context import JobContext
from .. import claims, protection
from ..building import placing
from ..building.placement_site import is_free
from ..mining import breaking
from ..mining.collecting import Collector
from ..mining.harvesting import Harvester
from ..movement import goals
from ..movement.path_options import PathOptions
from ..movement.walking import plan, target_of, walk

_SEARCH_RADIUS = 32
_BESIDE = 2
_ON_FOOT = PathOptions(budget=8000)
_MOST_SPOTS = 4
_REFUSALS: dict[BedOutcome, tuple[str, str]] = {
    "no_sleep": ("It is not night.", "Sleep from time 12542 on, or in a thunderstorm."),
    "not_safe": ("There are monsters near the bed.", "Use guard or kill_mob first."),
    "occupied": ("Someone is in the bed.", "Give the bot a bed of its own."),
    "obstructed": ("A block lies on the bed.", "Clear the two blocks above it."),
    "too_far_away": ("The bot cannot get near enough to the bed.", "Clear a place beside it."),
    "refused": ("The server did not let the bot lie down.", "The bed may lie in someone's claim."),
}


class Bed:
    """The bot's bed for one night."""

    def __init__(self, context: JobContext) -> None:
        self.position: Position | None = None
        self._context = context
        self._is_own = False
        self._kinds = [name for name in context.registry.blocks if name.endswith("_bed")]

    def provide(self) -> bool:
        """False when none stands nearby, and none is carried."""
        self.position = self._find() or self._put_down()
        return self.position is not None

    def sleep(self, seconds: float = math.inf) -> None:
        """Until the server wakes the bot, or for this long. Raises Failure if it may not."""
        context, client = self._context, self._context.client
        assert self.position
        with claims.claimed(context, self.position):
            if (outcome := self._lie_down(self.position)) != "asleep":
                raise Failure(Code.CANNOT_SLEEP, *_REFUSALS[outcome])
            end = client.now() + seconds
            while client.now() < end and client.stay_in_bed(min(5, end - client.now())):
                context.report("Asleep.")
            client.get_up()
        # The server tells the new time, and where the bot stands, after it has woken it.
        client.synchronise()

    @retry_after_reflex
    def take_back(self) -> None:
        """Only one that the bot has put down."""
        context, cell = self._context, self.position
        if not (cell and self._is_own):
            return
        harvester = Harvester(context)
        # Either half may be the one that drops.
        harvester.collector = Collector(context, spread=2)
        with suppress(Failure):
            is_there = context.client.block(cell).name in self._kinds
            if is_there and walk(context, goals.reach([cell], step_off=True), _ON_FOOT):
                harvester.mine(breaking.inspect(context, cell))
        harvester.collector.finish()

    @retry_after_reflex
    def _lie_down(self, cell: Position) -> BedOutcome:
        context = self._context
        if context.client.state().position.distance_to(cell.foot) > _BESIDE + 0.5:
            walk(context, goals.near([cell.foot], _BESIDE), _ON_FOOT)
        walk(context, goals.reach([cell]), _ON_FOOT)
        return context.client.lie_down(cell)

    def _find(self) -> Position | None:
        context = self._context
        free = {name: {"occupied": "false", "part": "head"} for name in self._kinds}
        found = context.client.search(free, context.feet(), _SEARCH_RADIUS, 16)
        cells = claims.unclaimed(context, list(found))
        if cells and (route := plan(context, goals.reach(cells), _ON_FOOT)).found:
            return target_of(route)
        return None

    def _put_down(self) -> Position | None:
        context = self._context
        carried = context.client.state().inventory.keys() - context.needs.reserved
        if not (item := next((name for name in self._kinds if name in carried), None)):
            return None
        failure = Failure(Code.PLACE_ERROR, "There is no room for the bed.", "Move to open ground.")
        for spot in self._spots()[:_MOST_SPOTS]:
            try:
                placing.place(context, item, spot)
            except Failure as refused:
                failure = refused
            else:
                self._is_own = True
                return spot
        raise failure

    def _spots(self) -> list[Position]:
        """Two cells of level floor, with air above them."""
        context, span = self._context, range(-4, 5)
        feet = context.feet()
        around = [feet.offset(x, y, z) for x in span for z in span for y in range(-2, 3)]
        blocks = {block.position: block for block in context.client.blocks(around)}
        level = {
            cell
            for cell, block in blocks.items()
            if abs(cell.y - feet.y) <= 1
            and is_free(block)
            and not block.water
            and blocks[cell.offset(dy=-1)].full
            and is_air(blocks[cell.offset(dy=1)].name)
            and not protection.protection_of(context, cell)
        }
        pairs = [cell for cell in level - {feet} if any(cell.step(side) in level for side in SIDES)]
        return sorted(pairs, key=lambda cell: (abs(cell.distance_to(feet) - 2), cell.xyz))
