"""Finds and mines blocks of one kind, one after the other, along a short route."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from minefleet.game.blocks import is_fluid, is_log, is_ore
from minefleet.game.tools import best_tool, yields_drop
from minefleet.models.geometry import Direction, Position
from minefleet.plugins import Code, Failure

from ...bot.client import retry_after_reflex
from ...bot.wire import Route
from ...bot.wire.routing import Box
from .. import claims, protection
from ..inventory import holding
from ..movement import goals
from ..movement.path_options import PathOptions
from ..movement.walking import plan, target_of, walk
from ..sensing.line_of_sight import matches
from . import breaking, trees
from .anti_xray import FakeOre, hidden_ore
from .harvesting import Harvester
from .safety import MissingTool, refusal

_FEW, _MANY = 48, 2048
"""Candidates that one route is planned for: the nearest, and when those fail, the rest."""
_SHORT_WALK = PathOptions(budget=300, max_drop=1)
_MOST_REFUSED_DIGS = 3
_MOST_MISSES = 3


@dataclass(frozen=True)
class Area:
    centre: Position
    radius: int
    side: Direction | None = None
    budget: int = PathOptions.budget
    dry: bool = False
    """Leaves blocks that touch water, and digs from dry ground, which is five times as fast."""
    within: Box | None = None


class BlockMiner:
    def __init__(
        self, harvester: Harvester, names: Collection[str], *, living_trees: bool = False
    ) -> None:
        self.is_contested = False
        """Whether the last search passed over blocks that teammates have claimed."""
        self.spared: Collection[Position] = ()
        """Blocks to leave, such as the steps of the way home."""
        self._harvester = harvester
        self._context = harvester.context
        self._names = names if isinstance(names, Mapping) else {name: {} for name in names}
        """Each with the properties that it must have."""
        self._living_trees = living_trees
        self._refused: dict[Position, Failure] = {}
        self._unreached: set[Position] = set()
        self._vein: set[Position] = set()
        self._clusters: dict[Position, trees.LogCluster] = {}
        self._upcoming: list[Position] = []
        self._keeps_dry = False
        self._fake_ore = FakeOre(harvester.context)
        self._misses: Counter[Position] = Counter()

    @retry_after_reflex
    def mine_one(self, area: Area) -> bool:
        """False when there is none left that can be seen, reached and safely broken."""
        self._keeps_dry = area.dry
        while True:
            self._collect(only_if_due=True)
            if (choice := self._choose(area, self._minable())) is None:
                if not self._harvester.collector.pending:
                    return False
                # Fetching the drops may bring more into view.
                self._harvester.collector.collect()
                continue
            route, options = choice
            if len(route.steps) > 2 and self._collect():
                continue
            is_mined = self._take(target_of(route), route, options)
            if self._harvester.force and not self._fake_ore.is_proven:
                self._fake_ore.check()
            if is_mined:
                return True

    def finish(self, area: Area) -> None:
        """For when enough has been mined."""
        self._harvester.collector.collect()

    def retry_unreached(self) -> None:
        """For when the bot has gone where other blocks may be within reach."""
        self._unreached.clear()

    def why_none(self, area: Area, what: str) -> Failure:
        client = self._context.client
        if self._fake_ore.is_proven:
            return self._fake_ore.failure(what)
        if self._refused:
            return next(iter(self._refused.values()))
        if self.is_contested:
            message = f"Teammates are mining the {what} that is left."
            return Failure(Code.CLAIMED, message, "Look further with a larger radius, or move.")
        nearest = list(client.search(self._names, area.centre, area.radius, _FEW, side=area.side))
        for cell in client.visible(nearest, 0):
            return protection.protection_of(self._context, cell) or Failure(
                Code.UNREACHABLE,
                f"The {what} at {cell} can be seen, but there is no way to it.",
                "Build or dig a way to it, or move to where there is more.",
            )
        is_forced_ore = self._harvester.force and any(map(is_ore, self._names))
        if is_forced_ore and (hidden := hidden_ore(self._context, what, area.radius)):
            return hidden
        more = "more " if self._harvester.mined else ""
        side = f" towards {area.side}" if area.side else ""
        return Failure(
            Code.NO_BLOCK,
            f"No {more}{what} can be seen within {area.radius} blocks{side}.",
            "Try a larger radius, another place, or force to tunnel to hidden blocks.",
        )

    def _collect(self, *, only_if_due: bool = False) -> bool:
        """Whether there were drops to go for."""
        harvester, pending = self._harvester, self._harvester.collector.pending
        harvester.collect_if_due() if only_if_due else harvester.collector.collect()
        return harvester.collector.pending < pending

    def _minable(self) -> list[str]:
        """The names that can be harvested now. Where none can, searching is of no use."""
        kinds = [self._context.registry.blocks[name] for name in self._names]
        if not (breakable := [kind for kind in kinds if kind.breakable]):
            check = "fluid" if is_fluid(kinds[0].name) else "unbreakable"
            message = f"No player can mine {kinds[0].name}."
            raise Failure(Code.SAFETY_CHECK_FAILED, message, "Mine another block.", check=check)
        carried = self._context.client.state().inventory
        usable = partial(holding.usable_on, self._context, inventory=carried)
        names = [
            kind.name
            for kind in breakable
            if self._harvester.force or yields_drop(kind, best_tool(kind, usable(kind.name)))
        ]
        if not names:
            raise MissingTool(breakable[0])
        return names

    def _choose(self, area: Area, names: list[str]) -> tuple[Route, PathOptions] | None:
        force = self._harvester.force
        far = PathOptions(budget=area.budget)
        self.is_contested = False
        for limit in (_FEW, _MANY):
            while cells := self._candidates(area, names, limit):
                attempts = [(cells, _SHORT_WALK)]
                if vein := [cell for cell in cells if cell in self._vein]:
                    through = PathOptions(digging=True, force=force, max_drop=1, budget=1500)
                    attempts = [
                        (vein + cells, PathOptions(budget=1)),
                        (vein, _SHORT_WALK),
                        (vein, through),
                    ]
                attempts.append((cells, replace(far, budget=4000) if force else far))
                if force and not self._fake_ore.is_proven:
                    attempts.append((cells[:8], replace(far, digging=True, force=True, max_drop=1)))
                for targets, options in attempts:
                    if (route := self._route_to(targets, options)).found:
                        return route, options
                    self._vein.difference_update(targets if options.digging else ())
                self._unreached.update(cells)
                if not area.side:
                    break
        return None

    def _candidates(self, area: Area, names: list[str], limit: int) -> list[Position]:
        context = self._context
        feet = context.client.last_state.position.block
        found = context.client.search(
            {name: self._names[name] for name in names},
            area.centre,
            area.radius,
            _MANY if area.side else limit,
            nearest_to=feet.offset(dy=1),
            exposed=not self._harvester.force or self._fake_ore.is_proven,
            dry=area.dry,
            side=area.side,
            without={*self._refused, *(self._unreached - self._vein), *self.spared},
            spared=protection.protected_boxes(context),
            within=area.within,
        )
        if self._harvester.force:
            self._fake_ore.head_for(found)
        cells = claims.unclaimed(context, list(found))
        self.is_contested |= len(cells) < len(found)
        if area.side and cells:
            offsets = {cell: _off_axis(cell, area.centre, area.side) for cell in cells}
            least = min(offsets.values())
            cells = [cell for cell in cells if offsets[cell] <= least * limit / _FEW][:limit]
        # Digging at the level of the feet first leaves no pit that the bot cannot leave.
        return sorted(cells, key=lambda cell: cell.y < feet.y)

    def _route_to(self, cells: Sequence[Position], options: PathOptions) -> Route:
        return plan(self._context, self._goal_for(cells), options)

    def _goal_for(self, cells: Sequence[Position]) -> goals.Goal:
        client = self._context.client
        feet, begun = client.last_state.position.block, client.started_dig
        cells = self._upcoming = sorted(cells, key=lambda cell: cell != begun)
        beside = [cell for cell in cells if (cell.x, cell.z) != (feet.x, feet.z) or cell.y > feet.y]
        is_wet = self._keeps_dry and client.last_state.in_water
        return goals.reach(beside or cells, step_off=is_wet or not beside, dry=self._keeps_dry)

    def _take(self, cell: Position, route: Route, options: PathOptions) -> bool:
        with claims.claimed(self._context, cell) as is_ours:
            try:
                return is_ours and self._walk_and_mine(cell, route, options)
            except Failure as failure:
                refused_digs = sum(f.code is Code.DIG_ERROR for f in self._refused.values())
                is_everywhere = (
                    failure.code is Code.DIG_ERROR and refused_digs >= _MOST_REFUSED_DIGS
                )
                if is_everywhere or failure.code in (Code.INVENTORY_FULL, Code.TOOL_ERROR):
                    raise
                self._refused[cell] = failure
                return False

    def _walk_and_mine(self, cell: Position, route: Route, options: PathOptions) -> bool:
        context, harvester = self._context, self._harvester
        site = breaking.inspect(context, cell)
        if not matches(site.target, self._names):
            return False
        if is_log(site.target.name):
            self._require_tree(cell)
        if route.steps:
            if failure := refusal(replace(site, stance=None), force=harvester.force):
                raise failure
            harvester.require_room(site)
            context.report(f"Walking to {site.target}.")
            goal = (
                goals.reach([cell], step_off=True, dry=self._keeps_dry)
                if self._misses[cell]
                else goals.until_in_reach(cell, dry=self._keeps_dry)
            )
            if not walk(context, goal, options, route):
                self._unreached.add(cell)
                self._vein.discard(cell)
                return False
            site = breaking.inspect(context, cell)
            if not matches(site.target, self._names) or not claims.claim(context, cell):
                return False
            if self._keeps_dry and context.client.last_state.in_water and not self._misses[cell]:
                # The walk ended as the block came within reach. The next one goes all the way.
                self._misses[cell] += 1
                return False
        then = (other for other in self._upcoming if other != cell)
        if harvester.mine(site, close_in=True, then=then) == "broken":
            self._note_broken(cell)
            return True
        self._misses[cell] += 1
        if self._misses[cell] >= _MOST_MISSES:
            message = f"The bot could not reach {site.target}."
            raise Failure(Code.UNREACHABLE, message, "Try from another side.")
        return False

    def _note_broken(self, cell: Position) -> None:
        self._vein.update(cell.step(side) for side in Direction)

    def _cluster_at(self, cell: Position) -> trees.LogCluster:
        """As it was when the bot first looked, since half a tree may have lost its crown."""
        if cell not in self._clusters:
            cluster = trees.log_cluster_at(self._context, cell)
            self._clusters |= dict.fromkeys(cluster.cells, cluster)
        return self._clusters[cell]

    def _require_tree(self, cell: Position) -> None:
        cluster = self._cluster_at(cell)
        if cluster.is_built or (self._living_trees and not cluster.has_crown):
            failure = Failure(
                Code.PROTECTED,
                f"The logs at {cell} belong to a building, not to a tree.",
                "Look for trees elsewhere. To take one of these anyway, use mine_at_position.",
            )
            self._refused.update(dict.fromkeys(cluster.cells, failure))
            raise failure


def _off_axis(cell: Position, origin: Position, direction: Direction) -> int:
    """The square of the distance from the line that leaves `origin` in this direction."""
    parts = zip(cell.xyz, origin.xyz, direction.vector, strict=True)
    return sum((at - start) ** 2 for at, start, along in parts if not along)
