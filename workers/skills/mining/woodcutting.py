"""Fells trees one at a time, from the bottom up, with scaffolding for the tall ones."""

from collections.abc import Collection
from contextlib import suppress

from minefleet.game.scaffold_blocks import SCAFFOLD_BLOCKS
from minefleet.game.tools import best_tool, dig_seconds
from minefleet.models.geometry import Position
from minefleet.plugins import Failure

from ...bot.wire import Route
from ..movement import goals, scaffolding
from ..movement.path_options import PathOptions
from ..movement.walking import plan
from .block_miner import Area, BlockMiner
from .harvesting import Harvester

_ARM_HEIGHT = 7
"""Logs of a trunk that a bot reaches from the ground."""
_MOST_SURPLUS_SECONDS = 13
"""Spent on logs that nobody asked for, so that a tree is not left hanging in the air."""
_SECONDS_PER_CLIMB = 2
_SPARE_SCAFFOLD_BLOCKS = 3
"""A pillar may have to start in the hole that its blocks came from, or beside the trunk."""
_BLOCKS_PER_SECOND = 4
_TREES_COMPARED = 6
_ON_FOOT = PathOptions(budget=400, max_drop=1)
_CLIMBING = PathOptions(digging=True, building=True, max_drop=1, budget=2500)
_SOIL = ("dirt", "grass_block", "podzol", "mycelium")


class Woodcutter(BlockMiner):
    def __init__(
        self, harvester: Harvester, names: Collection[str], *, living_trees: bool = False
    ) -> None:
        super().__init__(harvester, names, living_trees=living_trees)
        self.wanted: int | None = None
        """How many more logs are needed. Given that, trees of a fitting size are preferred."""
        self._tree: frozenset[Position] = frozenset()
        self._broken: set[Position] = set()
        self._props: set[tuple[int, int]] = set()

    def finish(self, area: Area) -> None:
        """Fells the rest of the tree, unless that takes too long."""
        self.wanted = 0
        if self._seconds_to_fell(self._tree - self._broken) <= _MOST_SURPLUS_SECONDS:
            with suppress(Failure):
                while self.mine_one(area):
                    pass
        self._tree = frozenset()
        self.climb_down()
        super().finish(area)

    def climb_down(self) -> None:
        if self._context.scaffold:
            scaffolding.take_down(self._context)

    def _collect(self, *, only_if_due: bool = False) -> bool:
        """Not from the top of the scaffolding, while there is more to cut up there."""
        return not self._context.scaffold and super()._collect(only_if_due=only_if_due)

    def _choose(self, area: Area, names: list[str]) -> tuple[Route, PathOptions] | None:
        if (logs := self._standing(area)) and (choice := self._route_up(logs)):
            return choice
        self._unreached.update(logs)
        self._tree = frozenset()
        self.climb_down()
        return None if self.wanted == 0 else super()._choose(area, names)

    def _route_up(self, logs: list[Position]) -> tuple[Route, PathOptions] | None:
        context = self._context
        if (
            route := self._route_to(logs, PathOptions(budget=1) if context.scaffold else _ON_FOOT)
        ).found:
            return route, _ON_FOOT
        if not context.scaffold:
            self._dig_scaffold_blocks(max(log.y for log in logs))
        route = plan(context, goals.reach(logs[:4]), _CLIMBING)
        return (route, _CLIMBING) if route.found else None

    def _dig_scaffold_blocks(self, top: int) -> None:
        context = self._context
        state = context.client.state()
        carried = sum(state.inventory.get(name, 0) for name in SCAFFOLD_BLOCKS)
        rise = top - state.position.block.y - _ARM_HEIGHT + 1
        if rise <= 0 or (lacking := rise + _SPARE_SCAFFOLD_BLOCKS - carried) <= 0:
            return
        harvester = Harvester(context)
        miner = BlockMiner(harvester, [name for name in _SOIL if name in context.registry.blocks])
        miner.spared = {log.offset(dy=-1) for log in self._tree}
        with suppress(Failure):
            while harvester.mined < lacking and miner.mine_one(Area(state.position.block, 8)):
                pass
        harvester.collector.collect()

    def _standing(self, area: Area) -> list[Position]:
        """What is left of the tree, in the order in which it is cut."""
        if not self._tree:
            return []
        near = self._candidates_in(area, list(self._names), len(self._tree) + 256)
        logs = [cell for cell in near if cell in self._tree]
        feet = self._context.client.last_state.position.block
        prop = self._prop()
        self._props |= {prop} if prop else set()
        others = [cell for cell in logs if (cell.x, cell.z) != prop]
        return sorted(others or logs, key=lambda cell: (cell.y, cell.distance_to(feet)))

    def _prop(self) -> tuple[int, int] | None:
        """The column of a thick trunk that is cut last, so that it holds up the crown."""
        ground = min(cell.y for cell in self._tree)
        trunk = {(cell.x, cell.z) for cell in self._tree if cell.y <= ground + 1}
        cut = {(cell.x, cell.z) for cell in self._broken & self._tree}
        return max(trunk - cut, default=None) if len(trunk) > 2 else None

    def _candidates(self, area: Area, names: list[str], limit: int) -> list[Position]:
        cells = self._candidates_in(area, names, limit)
        # It may come back to a tree that it has left, when a drop was lost.
        cells = [cell for cell in cells if (cell.x, cell.z) not in self._props] or cells
        if self.wanted is None or not cells:
            return cells
        feet = self._context.client.last_state.position.block
        costs: dict[frozenset[Position], float] = {}
        for cell in sorted(cells, key=feet.distance_to):
            if len(costs) < _TREES_COMPARED and not any(cell in tree for tree in costs):
                tree = self._cluster_at(cell).cells
                surplus = self._seconds_to_fell(sorted(tree, key=lambda log: log.y)[self.wanted :])
                way = cell.distance_to(feet) / _BLOCKS_PER_SECOND
                costs[tree] = way + min(surplus, _MOST_SURPLUS_SECONDS)
        best = min(costs, key=costs.__getitem__)
        return [cell for cell in cells if cell in best]

    def _candidates_in(self, area: Area, names: list[str], limit: int) -> list[Position]:
        return super()._candidates(area, names, limit)

    def _note_broken(self, cell: Position) -> None:
        self._tree = self._cluster_at(cell).cells
        self._broken.add(cell)

    def _seconds_to_fell(self, logs: Collection[Position]) -> float:
        state = self._context.client.last_state
        kind = self._context.registry.blocks[next(iter(self._names))]
        each = dig_seconds(kind, best_tool(kind, state.inventory))
        high = sum(log.y - state.position.y >= _ARM_HEIGHT for log in logs)
        return len(logs) * each + high * _SECONDS_PER_CLIMB
