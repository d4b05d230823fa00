"""Carries out a plan's mining and hunting steps, with the search that they may need."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from functools import partial

from minefleet.game.blocks import is_log, is_ore
from minefleet.game.crops import CROPS
from minefleet.game.drops import block_yields
from minefleet.game.planner.types import HuntStep, MineStep
from minefleet.game.sources import WILD_STATES, digging_depth
from minefleet.models.geometry import Position
from minefleet.plugins import Code, Failure

from ...bot.wire import Mob
from ...context import JobContext
from .. import claims, protection
from ..combat import hunting
from ..farming.crops import CropPicker
from ..inventory import holding
from ..mining.block_miner import Area, BlockMiner
from ..mining.harvesting import Harvester
from ..mining.prospecting import Prospector
from ..mining.veins import VeinMiner
from ..mining.woodcutting import Woodcutter
from ..movement import goals
from ..movement.walking import walk
from ..sensing.lookout import Lookout
from .searching import CLOSE, VALUABLE_PICKAXES, WIDE, Search
from .yields import YieldTracker

_FURTHEST_ORE = 96
_MOST_LEGS_DOWNHILL, _MOST_LEVELS_TO_STONE = 3, 10


class Gatherer:
    def __init__(
        self,
        context: JobContext,
        before_digging: Callable[[int, bool], None],
        look_after_bot: Callable[[], None],
    ) -> None:
        self.lookout = Lookout(context)
        self.prospector = Prospector(context, self.lookout)
        self.search = Search(context, self.prospector, before_digging)
        self.look_after_bot = look_after_bot
        """Called between two blocks or kills. It may take the bot elsewhere."""
        self._context = context
        self._allows_water = False

    def knows_of(self, ores: Collection[str]) -> bool:
        return not self.lookout.kinds_within(WIDE).isdisjoint(ores)

    def mine_on_the_way(self, step: MineStep, depth: int) -> None:
        """Takes stone from the first steps of the staircase that a later step needs anyway."""
        context, prospector = self._context, self.prospector
        total = holding.count(context, step.items) + step.count
        if context.client.state().in_water:
            walk(context, goals.LAND)
        for _ in range(_MOST_LEGS_DOWNHILL):
            if not prospector.walk_on(depth):
                break
        for _ in range(_MOST_LEVELS_TO_STONE):
            y = context.feet().y
            if holding.count(context, step.items) >= total or not prospector.dig_stairs(y - 1, 1):
                break
        if (lacking := total - holding.count(context, step.items)) > 0:
            self.mine(replace(step, count=lacking))

    def mine(self, step: MineStep, tool: str | None = None) -> None:
        """Returns early when its tool has worn out, which the next plan sees to."""
        context = self._context
        wanted, context.wanted_drops = context.wanted_drops, frozenset(step.items)
        try:
            self._harvest(step) if step.blocks[0] in CROPS else self._mine(step, tool)
        finally:
            context.wanted_drops = wanted
            context.needs.is_going_underground = False

    def _mine(self, step: MineStep, tool: str | None) -> None:
        context = self._context
        harvester = Harvester(context)
        miner = self._miner_for(harvester, step.blocks)
        carried = partial(holding.count, context, step.items)
        average = block_yields(step.blocks[0], context.registry).get(step.items[0], 1)
        yields = YieldTracker(step, average, carried())
        depth = digging_depth(
            step.blocks, context.registry, context.client.last_state.position.block.y
        )
        self.search.start()
        self._allows_water = False
        context.needs.is_going_underground = depth is not None
        try:
            while (lacking := yields.lacking(carried())) > 0:
                self.look_after_bot()
                if tool and tool not in context.client.last_state.inventory:
                    break
                area = self._area(step.blocks, depth)
                if harvester.collector.pending >= lacking:
                    miner.finish(area)
                elif yields.is_losing_drops(harvester.mined, harvester.collector.pending):
                    self.search.go_on(step.blocks, depth)
                elif self._mine_one(miner, area, lacking - harvester.collector.pending):
                    self.search.legs = 0
                    context.report(f"Mining {step.blocks[0]}: {harvester.mined} so far.")
                elif depth is None and not self._allows_water:
                    self._allows_water = True
                elif yields.lacking(carried()) > 0:
                    self._allows_water = False
                    self.search.go_on(step.blocks, depth)
                    miner.retry_unreached()
            miner.finish(self._area(step.blocks, depth))
        except Failure as failure:
            # The next plan makes a new tool.
            if failure.data.get("check") != "tool":
                raise
            harvester.collector.collect()

    def _harvest(self, step: MineStep) -> None:
        """Takes only ripe crops, and replants them."""
        context, picker = self._context, CropPicker(self._context)
        total = holding.count(context, step.items) + step.count
        ripe = {name: CROPS[name].ripe for name in step.blocks}
        tried: set[Position] = set()
        self.search.start()
        while (lacking := total - holding.count(context, step.items)) > 0:
            self.look_after_bot()
            spared = protection.protected_boxes(context)
            found = context.client.search(
                ripe, context.feet(), WIDE, 8, without=tried, spared=spared
            )
            cells = claims.unclaimed(context, list(found))
            if picker.pending and (picker.pending >= lacking or not cells):
                picker.collect()
            elif cells:
                tried.add(cells[0])
                with claims.claimed(context, cells[0]) as is_ours:
                    try:
                        if is_ours and picker.take(context.client.block(cells[0])):
                            self.search.legs = 0
                    except Failure as failure:
                        if failure.code is Code.INVENTORY_FULL:
                            raise
            elif picker.harvested:
                # The next plan may know a nearer source, such as grass for seeds.
                break
            else:
                self._search_on(ripe, "Grow some with farm, or wait until it is ripe.")
        picker.finish()

    def hunt(self, step: HuntStep) -> None:
        context = self._context
        total = holding.count(context, step.items) + step.count
        tried: set[int] = set()
        self.search.start()
        while holding.count(context, step.items) < total:
            self.look_after_bot()
            if prey := self._find_prey(step, tried):
                self.search.legs = 0
                with suppress(Failure):
                    hunting.hunt(context, prey.id)
            else:
                self._search_on(
                    step.mobs, "Penned, named, tamed and young animals are left alone. Move on."
                )

    def _find_prey(self, step: HuntStep, tried: set[int]) -> Mob | None:
        context = self._context
        for mob in context.client.mobs(hunting.EVERYWHERE):
            has_it = not step.items[0].endswith("_wool") or mob.fleece == 0
            if mob.name in step.mobs and has_it and mob.id not in tried:
                tried.add(mob.id)
                if hunting.is_fair_game(context, mob):
                    return mob
        return None

    def _search_on(self, names: Collection[str], advice: str) -> None:
        try:
            self.search.go_on(names, None)
        except Failure as failure:
            if failure.code in (Code.NO_BLOCK, Code.NO_ENTITY):
                failure.suggestion = advice
            raise

    def _miner_for(self, harvester: Harvester, names: tuple[str, ...]) -> BlockMiner:
        if is_log(names[0]):
            return Woodcutter(harvester, names, living_trees=True)
        if is_ore(names[0]):
            return VeinMiner(harvester, tuple(filter(is_ore, names)), self.lookout)
        wild = {name: WILD_STATES.get(name, {}) for name in names if not is_ore(name)}
        miner = BlockMiner(harvester, wild, living_trees=True)
        miner.spared = self.prospector.way_home
        return miner

    def _mine_one(self, miner: BlockMiner, area: Area, wanted: int) -> bool:
        if isinstance(miner, Woodcutter):
            miner.wanted = wanted
        self._context.saved_tools = (
            VALUABLE_PICKAXES if isinstance(miner, VeinMiner) else frozenset()
        )
        try:
            return miner.mine_one(area)
        finally:
            self._context.saved_tools = frozenset()

    def _area(self, names: tuple[str, ...], depth: int | None) -> Area:
        here = self._context.client.last_state.position.block
        if is_ore(names[0]):
            return Area(here, _FURTHEST_ORE, budget=8000, dry=True)
        # Plain rock is never far, and a wide search is slow where all is behind walls.
        is_plain = "stone" in names or "deepslate" in names
        if is_plain or (depth is not None and self.search.legs % 4 != 1):
            return Area(here, CLOSE, budget=600, dry=True)
        # What lies under water takes 25 times as long to dig, so it is the last resort.
        return Area(here, WIDE, budget=12_000, dry=depth is not None or not self._allows_water)
