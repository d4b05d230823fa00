"""Keeps water and lava out of an area that is being dug."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from minefleet.game.blocks import is_lava
from minefleet.game.scaffold_blocks import SCAFFOLD_BLOCKS
from minefleet.models.geometry import Position
from minefleet.plugins import Failure

from ...bot.client import retry_after_reflex
from ...bot.wire import Block
from .. import claims, protection
from ..building import placing
from ..mining import breaking
from ..mining.harvesting import Harvester
from ..mining.safety import refusal
from ..movement import goals
from ..movement.path_options import PathOptions
from ..movement.walking import plan, target_of, walk
from .layers import Layer

_MOST_TRIES = 3
_WALK = 16
_NEARBY = PathOptions(budget=3000)


class Sealer:
    def __init__(self, harvester: Harvester) -> None:
        self.sealed = 0
        self._harvester = harvester
        self._context = harvester.context
        self._tries: Counter[Position] = Counter()

    def plug(self, layer: Layer) -> bool:
        """Whether it filled any. The rim goes first, which a block inside would hide."""
        return any(self._fill(some, layer.flooded > 0) for some in (layer.leaks, layer.sources))

    def _fill(self, fluids: Sequence[Block], is_flooded: bool) -> bool:
        context, before = self._context, self.sealed
        waiting = [fluid.position for fluid in fluids if self._is_worth_a_try(fluid.position)]
        lava = {fluid.position for fluid in fluids if is_lava(fluid.name)}
        while waiting and (filler := self.filler()):
            # Lava that has just been laid open must be closed before it flows.
            cell = min(lava.intersection(waiting) or waiting, key=self._nearness)
            waiting.remove(cell)
            with claims.claimed(context, cell) as is_ours, suppress(Failure):
                # Flowing lava hides its source, but a click passes through it.
                is_open = (is_flooded and cell in lava) or context.client.visible([cell], _WALK)
                if is_ours and is_open:
                    self._tries[cell] += 1
                    placing.place(context, filler, cell)
                    self.sealed += 1
        return self.sealed > before

    @retry_after_reflex
    def open_one(self, layer: Layer) -> bool:
        """Digs a block that hides a leak, from above it, where what flows in does no harm."""
        context = self._context
        cells = [block.position for block in layer.wet if self._is_worth_a_try(block.position)]
        if not (cells := claims.unclaimed(context, cells)) or not self.filler():
            return False
        route = plan(context, goals.reach(cells, step_off=True, dry=True), _NEARBY)
        if not route.found:
            return False
        cell = target_of(route)
        self._tries[cell] += 1
        if context.feet().y <= cell.y:
            walk(context, goals.level(cell.y + 1), _NEARBY)
        if walk(context, goals.reach([cell], step_off=True), _NEARBY):
            site = breaking.inspect(context, cell)
            is_above = context.feet().y > cell.y
            # A level's last block has nothing beside it to stand on. Water only wets the feet.
            is_water = not any(is_lava(leak.name) for leak in site.inlets)
            may_leak = is_above or (is_water and self._tries[cell] > 1)
            is_safe = not refusal(site, waived=["fluid"] * may_leak)
            if is_safe and breaking.dig(context, site, force=True) == "broken":
                self._harvester.mined += 1
                self._harvester.collector.expect_from(cell)
                for leak in site.inlets:
                    del self._tries[leak.position]
        return True

    def _nearness(self, cell: Position) -> tuple[float, tuple[int, int, int]]:
        return self._context.client.last_state.position.distance_to(cell.foot), cell.xyz

    def filler(self) -> str | None:
        inventory = self._context.client.state().inventory
        return next((name for name in SCAFFOLD_BLOCKS if name in inventory), None)

    def _is_worth_a_try(self, cell: Position) -> bool:
        is_allowed = not protection.protection_of(self._context, cell)
        return is_allowed and self._tries[cell] < _MOST_TRIES
