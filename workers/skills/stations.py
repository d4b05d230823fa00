"""Crafting tables and furnaces: those that stand nearby, and those that the bot sets down."""

from contextlib import suppress
from itertools import islice

from minefleet.game.blocks import is_air, is_natural, is_replaceable
from minefleet.game.tools import best_tool, yields_drop
from minefleet.geometry import SIDES, Position
from minefleet.results import Code

from ..body import resumed
from ..failure import Failure
from ..percepts import Block
from ..work import Work
from . import bounds, breaking, claims, goals, placing
from .mining import Miner
from .walking import Gait, plan, target_of, walk

TABLE, FURNACE = "crafting_table", "furnace"
_RADIUS = 24
_STEPS_AWAY = 5
_MOST_TRIES = 3
_GAIT = Gait(budget=3000)
_FEW_STEPS = Gait(budget=60)
_DIGGING = Gait(digging=True, budget=3000)


class Stations:
    def __init__(self, work: Work) -> None:
        self._work = work
        self._placed: set[Position] = set()
        self._rejected: set[Position] = set()

    def nearby(self, name: str) -> Block | None:
        work = self._work
        here = work.body.state().position.block
        cells = list(work.body.search([name], here, _RADIUS, 16, without=self._rejected))
        if name == FURNACE:
            cells = [cell for cell in cells if cell in self._placed or bounds.may_open(work, cell)]
            cells = claims.unclaimed(work, cells)
        if cells and (route := plan(work, goals.reach(cells), _GAIT)).found:
            return work.body.block(target_of(route))
        return None

    def provide(self, name: str) -> Block | None:
        """One nearby, or else the one that is carried, set down."""
        if block := self.nearby(name):
            return block
        if name not in self._work.body.state().inventory:
            return None
        return self._set_down(name)

    def set_down_several(self, name: str, count: int) -> list[Block]:
        """As many of them as are carried and have room, less any that a later one hides."""
        work = self._work
        blocks: list[Block] = []
        with suppress(Failure):
            while len(blocks) < count and name in work.body.state().inventory:
                blocks.append(self._set_down(name))
        return [block for block in blocks if plan(work, goals.reach([block.position]), _GAIT).found]

    def _set_down(self, name: str) -> Block:
        """Where the bot stands, or else a few steps away."""
        work = self._work
        if work.body.state().in_water:
            walk(work, goals.LAND)
        try:
            return self._set_down_here(name)
        except Failure:
            if not walk(work, goals.away(work.body.state().position, _STEPS_AWAY), _GAIT):
                raise
        return self._set_down_here(name)

    def _set_down_here(self, name: str) -> Block:
        failure = Failure(
            Code.PLACE_ERROR, f"There is no room to set down the {name}.", "Move to open ground."
        )
        for cell in islice(filter(self._can_get_at, self._spots()), _MOST_TRIES):
            try:
                if not is_replaceable(self._work.body.block(cell).name):
                    resumed(breaking.clear)(self._work, cell, force=False)
                block = placing.place(self._work, name, cell)
            except Failure as refused:
                failure = refused
            else:
                self._placed.add(cell)
                # A block can be placed through a gap that is too narrow to use it through.
                if not plan(self._work, goals.reach([cell]), _GAIT).found:
                    walk(self._work, goals.reach([cell]), _DIGGING)
                return block
        raise failure

    def _can_get_at(self, cell: Position) -> bool:
        """Open ground nearby may lie behind a wall. A niche is dug first, so it always counts."""
        work = self._work
        is_niche = not is_replaceable(work.body.block(cell).name)
        return is_niche or plan(work, goals.place(cell), _FEW_STEPS).found

    def reject(self, block: Block) -> None:
        self._rejected.add(block.position)

    def accept(self, block: Block) -> None:
        self._rejected.discard(block.position)

    @resumed
    def pack_up(self) -> None:
        """Takes back what this job has set down, for a bot that moves on."""
        work, miner = self._work, Miner(self._work)
        for cell in list(self._placed):
            with claims.claimed(work, cell) as is_ours, suppress(Failure):
                if (
                    is_ours
                    and cell not in self._rejected
                    and walk(work, goals.reach([cell]), _GAIT)
                ):
                    site = breaking.inspect(work, cell)
                    if site.target.name in (TABLE, FURNACE):
                        miner.mine(site)
            self._placed.discard(cell)
        miner.collector.collect()

    def _spots(self) -> list[Position]:
        """Open ground first. In a tunnel, a niche in the wall keeps the way free."""
        work = self._work
        feet = work.body.state().position.block
        span = range(-3, 4)
        around = [feet.offset(x, y, z) for x in span for z in span for y in (-2, -1, 0, 1)]
        blocks = {block.position: block for block in work.body.blocks(around)}
        ranked = []
        for cell, block in blocks.items():
            dx, dy, dz = (a - b for a, b in zip(cell.xyz, feet.xyz, strict=True))
            if not 0 < max(abs(dx), abs(dz)) <= 2 or dy < -1 or bounds.protection_of(work, cell):
                continue
            if not blocks[cell.offset(dy=-1)].full or block.water:
                continue
            open_sides = sum(not blocks[cell.step(side)].solid for side in SIDES)
            if is_air(block.name) or (is_replaceable(block.name) and is_natural(block.name)):
                rank = 0 if open_sides >= 3 else 2
            elif is_natural(block.name) and abs(dx) + abs(dz) == 1 and dy >= 0:
                kind = work.registry.blocks[block.name]
                if not yields_drop(kind, best_tool(kind, work.body.last_state.inventory)):
                    continue
                rank = 1
            else:
                continue
            ranked.append((rank, abs(dx) + abs(dz) + 2 * abs(dy), cell))
        return [cell for *_, cell in sorted(ranked, key=lambda entry: entry[:2])]
