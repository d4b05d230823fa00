"""Carries out a plan's mining and hunting steps, with the search that they may need."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace

from minefleet.game.blocks import is_log, is_ore
from minefleet.game.drops import block_yields, mob_yields
from minefleet.game.food import is_food
from minefleet.game.planner.types import HuntStep, MineStep
from minefleet.game.sources import digging_depth
from minefleet.models.geometry import Position
from minefleet.plugins import Code, Failure

from ...context import JobContext
from ..combat import fighting
from ..inventory import eating, holding
from ..mining.block_miner import Area, BlockMiner
from ..mining.harvesting import Harvester
from ..mining.prospecting import Prospector
from ..mining.veins import VeinMiner
from ..mining.woodcutting import Woodcutter
from ..movement import goals
from ..movement.exploring import Explorer
from ..movement.path_options import PathOptions
from ..movement.walking import approach, walk, walk_towards
from ..sensing import line_of_sight
from ..sensing.lookout import Lookout

WIDE = 48
VALUABLE_PICKAXES = frozenset(f"{tier}_pickaxe" for tier in ("iron", "diamond", "netherite"))
"""Kept for the ore that needs them."""
_CLOSE = 12
_HORIZON = 128
_FURTHEST_ORE, _FURTHEST_MEMORY = 96, 200
_HUNGRY = 14
_MOST_LEGS = {"roaming": 20, "digging": 200}
_MOST_LEGS_IN_PLACE = 2
_MOST_LEGS_DOWNHILL, _MOST_LEVELS_TO_STONE = 3, 10
_MOST_LOST = 8
"""Items that should have come and have not, after which the bot tries another place."""
_MOST_BAD_PLACES = 3


class Gatherer:
    def __init__(self, context: JobContext, before_digging: Callable[[int, bool], None]) -> None:
        self.lookout = Lookout(context)
        self.prospector = Prospector(context, self.lookout)
        self._context = context
        self._explorer = Explorer(context)
        self._before_digging = before_digging
        self._legs = self._legs_in_place = 0
        self._allows_water = False
        self._visited: set[Position] = set()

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

    def mine(self, step: MineStep) -> None:
        context = self._context
        harvester = Harvester(context)
        miner = self._miner_for(harvester, step.blocks)
        yields = _YieldTracker(context, step, harvester)
        depth = digging_depth(
            step.blocks, context.registry, context.client.last_state.position.block.y
        )
        self._start_search()
        try:
            while (lacking := step.count - yields.gained()) > 0:
                self.keep_fed()
                area = self._area(step.blocks, depth)
                if harvester.collector.pending >= lacking:
                    miner.finish(area)
                elif yields.is_losing_drops():
                    self._search(step.blocks, depth)
                elif self._mine_one(miner, area, lacking - harvester.collector.pending):
                    self._legs = 0
                    context.report(f"Mining {step.blocks[0]}: {harvester.mined} so far.")
                elif depth is None and not self._allows_water:
                    self._allows_water = True
                elif step.count > yields.gained():
                    self._allows_water = False
                    self._search(step.blocks, depth)
                    miner.retry_unreached()
            miner.finish(self._area(step.blocks, depth))
        except Failure as failure:
            # The next plan makes a new tool.
            if failure.data.get("check") != "tool":
                raise
            harvester.collector.collect()

    def hunt(self, step: HuntStep) -> None:
        context = self._context
        total = holding.count(context, step.items) + step.count
        tried: set[int] = set()
        self._start_search()
        while holding.count(context, step.items) < total:
            self.keep_fed()
            prey = [
                e for e in context.client.entities() if e.name in step.mobs and e.id not in tried
            ]
            if prey:
                tried.add(prey[0].id)
                with suppress(Failure):
                    fighting.hunt(context, prey[0])
            else:
                self._search(step.mobs, None)

    def keep_fed(self) -> None:
        context = self._context
        eating.eat_if_hungry(context, below=_HUNGRY)
        if context.client.last_state.food > eating.STARVING:
            return
        for mob in context.client.entities():
            is_meat = any(is_food(item, context.registry) for item in mob_yields(mob.name))
            if mob.kind == "mob" and is_meat and mob.distance < WIDE / 2:
                with suppress(Failure):
                    fighting.hunt(context, mob)
                eating.eat_if_hungry(context, below=_HUNGRY)
                return

    def _miner_for(self, harvester: Harvester, names: tuple[str, ...]) -> BlockMiner:
        if is_log(names[0]):
            return Woodcutter(harvester, names, living_trees=True)
        if is_ore(names[0]):
            return VeinMiner(harvester, tuple(filter(is_ore, names)), self.lookout)
        miner = BlockMiner(
            harvester, [name for name in names if not is_ore(name)], living_trees=True
        )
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
        # Stone is never far below, and a wide search is slow where all is behind walls.
        if "stone" in names or (depth is not None and self._legs % 4):
            return Area(here, _CLOSE, budget=600, dry=True)
        # What lies under water takes 25 times as long to dig, so it is the last resort.
        return Area(here, WIDE, budget=12_000, dry=depth is not None or not self._allows_water)

    def _start_search(self) -> None:
        self._legs = self._legs_in_place = 0
        self._allows_water = False
        self._visited.clear()

    def _search(self, names: tuple[str, ...], depth: int | None) -> None:
        """One leg of it."""
        context, what = self._context, names[0]
        self._legs += 1
        if self._legs > _MOST_LEGS["roaming" if depth is None else "digging"]:
            raise Failure(
                Code.NO_BLOCK if what in context.registry.blocks else Code.NO_ENTITY,
                f"A long search found no {what}.",
                "Move to another area, or take it from a chest.",
            )
        context.report(f"Looking for {what}, now at {context.client.last_state.position.block}.")
        if depth is None:
            has_moved = self._head_for(names) or self._explorer.roam()
        else:
            has_moved = self._dig_for(names, depth) or self._explorer.roam()
        self._legs_in_place = 0 if has_moved else self._legs_in_place + 1
        if self._legs_in_place >= _MOST_LEGS_IN_PLACE:
            raise Failure(
                Code.UNREACHABLE,
                f"The bot cannot move away from {context.feet()} to look for {what}.",
                "Clear a way for it, or give it a pickaxe and blocks to build with.",
            )

    def _dig_for(self, names: tuple[str, ...], depth: int) -> bool:
        context = self._context
        self._before_digging(depth, "stone" not in names)
        context.saved_tools = VALUABLE_PICKAXES
        try:
            y = context.feet().y
            if "stone" in names and y > depth and self.prospector.dig_stairs(depth, 1):
                return True
            return self.prospector.prospect(depth)
        finally:
            context.saved_tools = frozenset()

    def _head_for(self, names: tuple[str, ...]) -> bool:
        """Towards some that lie in the open far off, or that the fleet remembers."""
        context = self._context
        if names[0] not in context.registry.blocks or len(self._visited) >= 4:
            return False
        here = context.client.last_state.position.block
        remembered = [
            sighting.position for sighting in line_of_sight.remembered_blocks(context, names)
        ]
        # A tree is known from afar by its crown. Bare logs are beams, in a mine or a house.
        crowns = [name.replace("_log", "_leaves") for name in names if is_log(name)]
        far_off = list(context.client.search(crowns or names, here, _HORIZON, 2048))
        in_view = far_off if crowns else context.client.visible(far_off, 0)
        for cell in sorted({*remembered, *in_view}, key=here.distance_to):
            is_new = all(cell.distance_to(other) > WIDE / 2 for other in self._visited)
            if is_new and WIDE < cell.distance_to(here) < _FURTHEST_MEMORY:
                self._visited.add(cell)
                with suppress(Failure):
                    approach(context, cell)
                    walk_towards(
                        context, goals.column(cell.x, cell.z, WIDE / 2), PathOptions(budget=8000)
                    )
                return context.feet().distance_to(here) > _CLOSE
        return False


class _YieldTracker:
    """Compares what has come into the inventory with what the mined blocks should have given."""

    def __init__(self, context: JobContext, step: MineStep, harvester: Harvester) -> None:
        self._context = context
        self._step = step
        self._harvester = harvester
        self._first = holding.count(context, step.items)
        self._average = block_yields(step.blocks[0], context.registry)[step.items[0]]
        self._mined_before = self._gained_before = self._bad_places = 0

    def gained(self) -> int:
        return holding.count(self._context, self._step.items) - self._first

    def is_losing_drops(self) -> bool:
        """Whether most is lost here. Raises Failure when other places were no better."""
        harvester, gained = self._harvester, self.gained()
        settled = harvester.mined - harvester.collector.pending
        due = (settled - self._mined_before) * self._average
        lost = due - (gained - self._gained_before)
        if lost < max(_MOST_LOST, due / 2):
            return False
        self._mined_before, self._gained_before = settled, gained
        self._bad_places += 1
        if self._bad_places < _MOST_BAD_PLACES:
            return True
        raise Failure(
            Code.NOT_CONFIRMED,
            f"Mining {harvester.mined} {self._step.blocks[0]} gave only {gained} "
            f"{self._step.items[0]}.",
            "The drops are out of reach, or the server withholds them. Try another place.",
        )
