"""Mines ore that has been seen, and digs a way to it where none can be walked."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

from minefleet.game.blocks import is_ground
from minefleet.models.geometry import SIDES, Direction, Position
from minefleet.plugins import Failure

from ...bot.wire import Route
from .. import claims, protection
from ..combat.avoiding import leads_to_monsters, near_monsters
from ..movement import goals, scaffolding
from ..movement.path_options import PathOptions
from ..movement.shortcuts import STAIRS, quickest, seconds_for
from ..movement.walking import plan, walk
from ..sensing.lookout import Lookout
from . import breaking
from .block_miner import Area, BlockMiner
from .harvesting import Harvester

_WORTHWHILE_SECONDS = 70
"""About what it takes to find another vein by digging."""
_VEIN_WIDTH = 6
_MOST_VEINS = 3
_NEARER = 0.6
"""Ore to which there was no way is tried again from this share of the distance."""
_A_FEW_STEPS = PathOptions(max_drop=1, budget=60)
_CLIMBING = replace(STAIRS, building=True, budget=4000)


class VeinMiner(BlockMiner):
    def __init__(self, harvester: Harvester, names: Collection[str], lookout: Lookout) -> None:
        super().__init__(harvester, names)
        self._lookout = lookout
        self._failed_from: dict[Position, float] = {}
        self._rim: list[Position] = []
        """The blocks beside the ore that has been mined."""
        lookout.recall(names)
        # What earlier steps have built and left may be the way home.
        scaffolding.take_down(harvester.context)

    def finish(self, area: Area) -> None:
        super().finish(area)
        self._climb_down()

    def retry_unreached(self) -> None:
        here = self._context.client.last_state.position.block
        for cell in list(self._unreached):
            away = cell.distance_to(here)
            if away < _NEARER * self._failed_from.setdefault(cell, away):
                self._unreached.remove(cell)
                del self._failed_from[cell]

    def _note_broken(self, cell: Position) -> None:
        self._rim += [cell.step(side) for side in (Direction.UP, *SIDES)]

    def _choose(self, area: Area, names: list[str]) -> tuple[Route, PathOptions] | None:
        while not (choice := self._route_to_known(area, names)):
            if self._harvester.collector.pending:
                break
            if not self._widen():
                self._climb_down()
                break
        return choice

    def _widen(self) -> bool:
        """Digs one block beside a vein that has run out. Most small ones go on diagonally."""
        context = self._context
        while self._rim:
            cell = self._rim.pop()
            block, above = context.client.blocks([cell, cell.offset(dy=1)])
            is_near = cell.distance_to(context.client.last_state.position.block) <= _VEIN_WIDTH
            if not (is_near and is_ground(block.name) and above.full):
                continue
            with suppress(Failure):
                if walk(context, goals.reach([cell]), _A_FEW_STEPS):
                    return breaking.clear(context, cell, force=False) == "broken" or bool(self._rim)
        return False

    def _route_to_known(self, area: Area, names: list[str]) -> tuple[Route, PathOptions] | None:
        context = self._context
        self._lookout.look()
        here = context.client.last_state.position.block
        cells = [
            cell
            for cell in self._lookout.ores(names, area.radius)
            if cell not in self._refused
            and cell not in self._unreached
            and not protection.protection_of(context, cell)
        ]
        if any(cell.distance_to(here) > _VEIN_WIDTH for cell in cells):
            is_unsafe = near_monsters(context)
            cells = [c for c in cells if c.distance_to(here) <= _VEIN_WIDTH or not is_unsafe(c)]
        cells = claims.unclaimed(context, cells)
        for _ in range(_MOST_VEINS):
            if not cells:
                break
            vein = [cell for cell in cells if cell.distance_to(cells[0]) <= _VEIN_WIDTH]
            choice = self._route_to_ore(list(filter(self._is_dry, vein)), area)
            if choice and not leads_to_monsters(context, choice[0]):
                return choice
            self._unreached.update(vein)
            self._failed_from |= {cell: cell.distance_to(here) for cell in vein}
            cells = [cell for cell in cells if cell not in vein]
        return None

    def _climb_down(self) -> None:
        """Also fetches the drops that fell while the bot was up there."""
        if self._context.scaffold:
            scaffolding.take_down(self._context, also_underground=True)
            self._harvester.collector.try_again()

    def _route_to_ore(self, vein: list[Position], area: Area) -> tuple[Route, PathOptions] | None:
        if not vein:
            return None
        context, goal = self._context, self._goal_for(vein)
        if choice := quickest(context, goal, area.budget, _WORTHWHILE_SECONDS):
            return choice
        route = plan(context, goals.reach(vein), _CLIMBING)
        is_worthwhile = route.found and seconds_for(context, route) < _WORTHWHILE_SECONDS
        return (route, _CLIMBING) if is_worthwhile else None

    def _is_dry(self, cell: Position) -> bool:
        """Under water, digging is 25 times as slow, and the drop floats away."""
        try:
            return not any(block.water for block in breaking.inspect(self._context, cell).inlets)
        except Failure:
            return False
