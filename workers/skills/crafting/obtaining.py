"""Adds gathering to crafting and smelting: decides what to fetch next, and how much of it."""

from collections import Counter
from dataclasses import replace

from minefleet.game.blocks import is_log, is_ore
from minefleet.game.crops import CROPS
from minefleet.game.families import TOOL_STONES, WOODEN_STOCK
from minefleet.game.planner.types import (
    CraftStep,
    HuntStep,
    MineStep,
    SmeltStep,
    Step,
    StepKind,
    UseStep,
    exchange,
)
from minefleet.game.sources import digging_depth, ore_depth

from ...context import JobContext
from ..combat import hunting
from ..mining.block_miner import Area
from ..mining.harvesting import Harvester
from ..mining.woodcutting import Woodcutter
from . import parallel_smelting
from .crafter import Crafter, describe_step
from .gathering import Gatherer
from .provisions import LONG_DIG, Provisions
from .searching import VALUABLE_PICKAXES, WIDE
from .stations import FURNACE, TABLE
from .using import ItemUser, source_name

_PICKAXE = "stone_pickaxe"
_STONES_PER_PICKAXE, _STONES_PER_FURNACE = 3, 8
_PICKAXES_AT_ONCE = 2
_USES_PER_LEG, _USES_FOR_A_SEARCH = 24, 150
_USES_PER_LEVEL, _USES_AT_DEPTH = 3, 100
_PLANNED_SPARE = 3
"""Logs that a plan has to spare already: its margin, and what it rounds up."""
_ORE_PER_LOG, _MOST_SPARE_LOGS = 16, 16


class Obtainer(Crafter):
    def __init__(self, context: JobContext) -> None:
        super().__init__(context, StepKind.CRAFT | StepKind.SMELT | StepKind.GATHER)
        self._gatherer = Gatherer(context, self._prepare_to_dig, self._look_after_bot)
        self._provisions = Provisions(context, self)
        self._user = ItemUser(context, self._gatherer, self.stations)
        self._ore_wanted = 0
        self._has_rations = False
        self._has_spare_wood = False
        self._needed: Counter[str] = Counter()
        self._logs = tuple(filter(is_log, context.registry.blocks))

    def in_sight(self) -> frozenset[str]:
        client, lookout = self.context.client, self._gatherer.lookout
        lookout.look()
        mobs: set[str] = set()
        for mob in client.mobs(hunting.EVERYWHERE):
            mobs |= {source_name(mob)} if mob.fleece is not None and not mob.young else set()
            if not mob.hostile and mob.name not in mobs and hunting.is_fair_game(self.context, mob):
                mobs.add(mob.name)
        ripe = {name: crop.ripe for name, crop in CROPS.items()}
        crops = set(client.search(ripe, client.last_state.position.block, WIDE, 256).values())
        logs = client.search(self._logs, client.last_state.position.block, WIDE, 64)
        trees = {logs[cell] for cell in client.visible(list(logs), 0)}
        return frozenset(mobs | crops | trees | lookout.kinds_within(WIDE))

    def note_scarce_stations(self) -> None:
        client = self.context.client
        here, items = client.last_state.position.block, client.last_state.inventory
        has_wood = self.carried(WOODEN_STOCK) or client.search(self._logs, here, WIDE, 1)
        has_stone = self.carried(TOOL_STONES) >= _STONES_PER_FURNACE
        can_mine = has_wood or any(item.endswith("_pickaxe") for item in items)
        can_make = {TABLE: has_wood, FURNACE: has_stone or can_mine}
        self.stations.scarce = [name for name in can_make if not (can_make[name] or name in items)]

    def take_step(self, steps: tuple[Step, ...]) -> None:
        self._needed = sum((exchange(later)[0] for later in steps), Counter())
        mining = (step for step in steps if isinstance(step, MineStep))
        self._ore_wanted = sum(step.count for step in mining if is_ore(step.blocks[0]))
        step = steps[0]
        if isinstance(step, CraftStep):
            self._provisions.make_room(self._needed, self._gatherer.prospector.behind)
        if isinstance(step, MineStep | HuntStep | UseStep):
            self._gather(step, steps)
        elif not (
            isinstance(step, SmeltStep) and step.fuel and self._smelt_in_several(step, steps)
        ):
            super().take_step(steps)

    def _gather(self, step: MineStep | HuntStep | UseStep, steps: tuple[Step, ...]) -> None:
        context = self.context
        depths = self._ore_depths(steps)
        bound_for = None
        cuts_wood = isinstance(step, MineStep) and is_log(step.blocks[0])
        if self._ore_wanted and not (cuts_wood or self._has_rations):
            self._has_rations = True
            self._provisions.pack_for_dig(self._ore_wanted)
        if isinstance(step, MineStep) and depths:
            if cuts_wood and not self._has_spare_wood:
                self._has_spare_wood = True
                count = step.count + self._spare_logs(min(depths)) - _PLANNED_SPARE
                step = replace(step, count=max(1, count))
            elif is_ore(step.blocks[0]) and not self._gatherer.knows_of(step.blocks):
                self._make_pickaxes(_USES_FOR_A_SEARCH)
            elif step.items[0] in TOOL_STONES and self._makes_pickaxe(steps):
                # The rest is dug twice as fast with that pickaxe, on the way to the ore.
                stones = _PICKAXES_AT_ONCE * _STONES_PER_PICKAXE - self.carried(step.items)
                step = replace(step, count=stones)
                ores = next(
                    s for s in steps if isinstance(s, MineStep) and is_ore(s.blocks[0])
                ).blocks
                if not self._gatherer.knows_of(ores):
                    y = context.client.last_state.position.block.y
                    bound_for = digging_depth(ores, context.registry, y)
        context.report(f"Next: {describe_step(step)}.", always=True)
        with self.recording(step):
            self.stations.take_back()
            if isinstance(step, HuntStep):
                self._gatherer.hunt(step)
            elif isinstance(step, UseStep):
                self._user.carry_out(step)
            elif bound_for is None:
                self._gatherer.mine(step)
            else:
                self._gatherer.mine_on_the_way(step, bound_for)
        if any(exchange(later)[2] for later in steps):
            self.note_scarce_stations()
            self.stations.stay_in_range()

    def _ore_depths(self, steps: tuple[Step, ...]) -> list[int]:
        blocks = [step.blocks[0] for step in steps if isinstance(step, MineStep)]
        return [y for name in blocks if (y := ore_depth(name, self.context.registry)) is not None]

    def _makes_pickaxe(self, steps: tuple[Step, ...]) -> bool:
        is_planned = any(isinstance(step, CraftStep) and step.item == _PICKAXE for step in steps)
        return is_planned and self.carried(TOOL_STONES) < _STONES_PER_PICKAXE

    def _prepare_to_dig(self, depth: int, is_far: bool) -> None:
        if not self._has_spare_wood:
            self._fetch_spare_wood(depth)
        # For the few steps down to stone, a wooden pickaxe will do.
        if is_far or self.context.client.state().tool_uses.get("wooden_pickaxe", 0) < _USES_PER_LEG:
            self._make_pickaxes(_USES_PER_LEG)
        self._provisions.arm(self._ore_wanted)
        self.stations.take_back()

    def _look_after_bot(self) -> None:
        provisions = self._provisions
        provisions.keep_fed()
        provisions.arm(0)
        provisions.make_room(self._needed, self._gatherer.prospector.behind)

    def _fetch_spare_wood(self, depth: int) -> None:
        """For a bot that came with a pickaxe, so that its plan has no wood in it."""
        context = self.context
        self._has_spare_wood = True
        state = context.client.state()
        uses = sum(left for tool, left in state.tool_uses.items() if tool.endswith("_pickaxe"))
        if uses > _USES_PER_LEVEL * (state.position.y - depth) + _USES_AT_DEPTH:
            return
        harvester = Harvester(context)
        cutter = Woodcutter(harvester, self._logs, living_trees=True)
        area = Area(state.position.block, WIDE, budget=12_000)
        for lacking in range(self._spare_logs(depth) - self.carried(self._logs), 0, -1):
            cutter.wanted = lacking
            if not cutter.mine_one(area):
                break
        cutter.finish(area)

    def _make_pickaxes(self, least_uses: int) -> None:
        """Tunnels are dug with stone, so that a better pickaxe lasts until the ore is found."""
        uses = self.context.client.state().tool_uses
        cheap = uses.keys() - VALUABLE_PICKAXES - {"wooden_pickaxe"}
        if sum(uses[tool] for tool in cheap if tool.endswith("_pickaxe")) < least_uses:
            self.make_extra(_PICKAXE, 1)

    def _smelt_in_several(self, step: SmeltStep, steps: tuple[Step, ...]) -> bool:
        context = self.context
        alike = [s for s in steps if isinstance(s, SmeltStep) and s.input == step.input]
        others = sum((exchange(s)[0] for s in steps if s not in alike), Counter[str]())
        spare = (
            Counter(context.client.state().inventory) - others - Counter(context.before.inventory)
        )
        step = replace(step, count=min(self.carried([step.input]), sum(s.count for s in alike)))
        carried = self.carried([FURNACE])
        affordable = carried + max(spare[stone] for stone in TOOL_STONES) // _STONES_PER_FURNACE
        loads = parallel_smelting.divide(
            step, min(affordable, parallel_smelting.MOST_FURNACES), spare
        )
        if not loads:
            return False
        if len(loads) > carried:
            self.make_extra(FURNACE, len(loads) - carried)
        context.report(f"Next: {describe_step(step)}.", always=True)
        with self.recording(step):
            furnaces = self.stations.place_several(FURNACE, len(loads))
            loads = parallel_smelting.divide(step, len(furnaces), spare)
            if loads:
                parallel_smelting.smelt_in_all(context, loads, furnaces[: len(loads)])
        return bool(loads)

    def _spare_logs(self, depth: int) -> int:
        """A plan cannot know how many pickaxes a search wears out, and no tree grows below."""
        for_the_ore = self._ore_wanted // _ORE_PER_LOG + 2 * (self._ore_wanted >= LONG_DIG)
        return min(_MOST_SPARE_LOGS, (4 if depth < 0 else 2) + for_the_ore)
