"""Crafting tables and furnaces: those that stand nearby, and those that the bot places."""

from collections.abc import Collection
from contextlib import suppress
from itertools import islice

from minefleet.game.blocks import is_air, is_natural, is_replaceable
from minefleet.game.tools import best_tool, yields_drop
from minefleet.models.geometry import SIDES, Position
from minefleet.plugins import Code, Failure

from ...bot.client import retry_after_reflex
from ...bot.wire import Block
from ...context import JobContext
from .. import claims, protection
from ..building import placing
from ..mining import breaking
from ..mining.harvesting import Harvester
from ..movement import goals
from ..movement.path_options import PathOptions
from ..movement.walking import approach, plan, target_of, walk

TABLE, FURNACE = "crafting_table", "furnace"
_RADIUS, _FAR_RADIUS = 24, 96
_STEPS_AWAY = (5, 20)
"""The second walk is for a bot beside a building site, where it may place nothing."""
_MOST_TRIES = 3
_ON_FOOT = PathOptions(budget=3000)
_FAR_ON_FOOT = PathOptions(budget=30_000)
_FEW_STEPS = PathOptions(budget=60)
_DIGGING = PathOptions(digging=True, budget=3000)


class Stations:
    def __init__(self, context: JobContext) -> None:
        self.scarce: Collection[str] = ()
        """Those that the bot cannot readily make. It walks further to one, and waits its turn."""
        self._context = context
        self._placed: set[Position] = set()
        self._rejected: set[Position] = set()
        self._found: dict[str, Position] = {}

    def nearby(self, name: str) -> Block | None:
        context = self._context
        here, is_scarce = context.feet(), name in self.scarce
        radius, way = (_FAR_RADIUS, _FAR_ON_FOOT) if is_scarce else (_RADIUS, _ON_FOOT)
        cells = list(context.client.search([name], here, radius, 16, without=self._rejected))
        if name == FURNACE:
            cells = [
                cell for cell in cells if cell in self._placed or protection.may_open(context, cell)
            ]
            cells = claims.unclaimed(context, cells) or (cells if is_scarce else [])
        if cells and (route := plan(context, goals.reach(cells), way)).found:
            self._found[name] = target_of(route)
            return context.client.block(self._found[name])
        return None

    def stay_in_range(self) -> None:
        """Goes back towards a scarce one that a hunt or a search has led the bot away from."""
        context = self._context
        for name in self.scarce:
            if (cell := self._found.get(name)) and context.feet().distance_to(
                cell
            ) > _FAR_RADIUS / 2:
                with suppress(Failure):
                    approach(context, cell)

    def provide(self, name: str) -> Block | None:
        """One nearby, or else the one that is carried, newly placed."""
        if block := self.nearby(name):
            return block
        if name not in self._context.client.state().inventory:
            return None
        return self._place(name)

    def place_several(self, name: str, count: int) -> list[Block]:
        """As many of them as are carried and have room, less any that a later one hides."""
        context = self._context
        blocks: list[Block] = []
        with suppress(Failure):
            while len(blocks) < count and name in context.client.state().inventory:
                blocks.append(self._place(name))
        return [
            block
            for block in blocks
            if plan(context, goals.reach([block.position]), _ON_FOOT).found
        ]

    def put_down(self, item: str) -> Block:
        """Any block, which the caller takes back itself."""
        block = self._place(item)
        self._placed.discard(block.position)
        return block

    def _place(self, name: str) -> Block:
        """Where the bot stands, or else further away."""
        context = self._context
        if context.client.state().in_water:
            walk(context, goals.LAND)
        for steps in _STEPS_AWAY:
            try:
                return self._place_here(name)
            except Failure:
                if not walk(context, goals.away(context.client.state().position, steps), _ON_FOOT):
                    raise
        return self._place_here(name)

    def _place_here(self, name: str) -> Block:
        failure = Failure(
            Code.PLACE_ERROR, f"There is no room to place the {name}.", "Move to open ground."
        )
        for cell in islice(filter(self._can_reach, self._spots()), _MOST_TRIES):
            try:
                if not is_replaceable(self._context.client.block(cell).name):
                    retry_after_reflex(breaking.clear)(self._context, cell, force=False)
                block = placing.place(self._context, name, cell)
            except Failure as refused:
                failure = refused
            else:
                self._placed.add(cell)
                # A block can be placed through a gap that is too narrow to use it through.
                if not plan(self._context, goals.reach([cell]), _ON_FOOT).found:
                    walk(self._context, goals.reach([cell]), _DIGGING)
                return block
        raise failure

    def _can_reach(self, cell: Position) -> bool:
        """Open ground nearby may lie behind a wall. A niche is dug first, so it always counts."""
        context = self._context
        is_niche = not is_replaceable(context.client.block(cell).name)
        return is_niche or plan(context, goals.place(cell), _FEW_STEPS).found

    def reject(self, block: Block) -> None:
        self._rejected.add(block.position)

    def accept(self, block: Block) -> None:
        self._rejected.discard(block.position)

    @retry_after_reflex
    def take_back(self) -> None:
        """Takes back what this job has placed, for a bot that moves on."""
        context, harvester = self._context, Harvester(self._context)
        for cell in list(self._placed):
            with claims.claimed(context, cell) as is_ours, suppress(Failure):
                if (
                    is_ours
                    and cell not in self._rejected
                    and walk(context, goals.reach([cell]), _ON_FOOT)
                ):
                    site = breaking.inspect(context, cell)
                    if site.target.name in (TABLE, FURNACE):
                        harvester.mine(site)
            self._placed.discard(cell)
        harvester.collector.collect()

    def _spots(self) -> list[Position]:
        """Open ground first. In a tunnel, a niche in the wall keeps the way free."""
        context = self._context
        feet = context.feet()
        span = range(-3, 4)
        around = [feet.offset(x, y, z) for x in span for z in span for y in (-2, -1, 0, 1)]
        blocks = {block.position: block for block in context.client.blocks(around)}
        ranked = []
        for cell, block in blocks.items():
            dx, dy, dz = (a - b for a, b in zip(cell.xyz, feet.xyz, strict=True))
            if (
                not 0 < max(abs(dx), abs(dz)) <= 2
                or dy < -1
                or protection.protection_of(context, cell)
            ):
                continue
            if not blocks[cell.offset(dy=-1)].full or block.water:
                continue
            open_sides = sum(not blocks[cell.step(side)].solid for side in SIDES)
            if is_air(block.name) or (is_replaceable(block.name) and is_natural(block.name)):
                rank = 0 if open_sides >= 3 else 2
            elif is_natural(block.name) and abs(dx) + abs(dz) == 1 and dy >= 0:
                kind = context.registry.blocks[block.name]
                if not yields_drop(kind, best_tool(kind, context.client.last_state.inventory)):
                    continue
                rank = 1
            else:
                continue
            ranked.append((rank, abs(dx) + abs(dz) + 2 * abs(dy), cell))
        return [cell for *_, cell in sorted(ranked, key=lambda entry: entry[:2])]
