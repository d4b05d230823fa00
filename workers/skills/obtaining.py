"""Adds gathering to crafting and smelting: finding, mining and hunting what a plan needs."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace

from minefleet.game.blocks import is_log, is_ore
from minefleet.game.drops import mob_yields
from minefleet.game.food import is_food
from minefleet.game.planner import Craft, Hunt, Means, Mine, Smelt, Step, ore_depth
from minefleet.results import Code

from ..failure import Failure
from ..work import Work
from . import combat, eating, looking
from .exploring import Explorer
from .making import Maker, words_for
from .mining import Miner
from .placing import FILLERS
from .quarry import Area, Quarry
from .throwing import throw
from .walking import approach

_HUNGRY = 14
_WIDE, _CLOSE = 48, 10
_MOST_LEGS = {"roaming": 20, "digging": 150}
_FURTHEST_MEMORY = 200
_ROCKS = {"deepslate": -4, "tuff": -4} | dict.fromkeys(("granite", "diorite", "andesite"), 40)
_PRECIOUS = frozenset(f"{tier}_pickaxe" for tier in ("iron", "diamond", "netherite"))
_USES_PER_LEG = 30
_USES_PER_LEVEL, _USES_AT_DEPTH = 3, 100
_CROWDED, _RUBBLE_KEPT = 32, 64


class Obtainer(Maker):
    def __init__(self, work: Work) -> None:
        super().__init__(work, Means.CRAFT | Means.SMELT | Means.GATHER)
        self._explorer = Explorer(work)
        self._has_spare_wood = False
        self._needed: Counter[str] = Counter()
        blocks = work.registry.blocks
        self._landmarks = [list(filter(is_log, blocks)), list(filter(is_ore, blocks))]

    def in_sight(self) -> frozenset[str]:
        body = self.work.body
        here = body.last_state.position.block
        seen = {entity.name for entity in body.entities() if entity.kind == "mob"}
        for names in self._landmarks:
            found = body.search(names, here, _WIDE, 64)
            seen.update(found[cell] for cell in body.survey(list(found), 0))
        return frozenset(seen)

    def take_step(self, steps: tuple[Step, ...]) -> None:
        self._keep_fed()
        step = steps[0]
        if not isinstance(step, Mine | Hunt):
            super().take_step(steps)
            return
        self.work.report(f"Next: {words_for(step)}.", always=True)
        self._needed = sum(map(_uses, steps), Counter())
        self.stations.pack_up()
        if isinstance(step, Hunt):
            self._hunt(step)
        else:
            self._mine(self._with_spare_wood(step, steps))
        self.work.data["steps"].append(words_for(step))

    def _with_spare_wood(self, step: Mine, steps: tuple[Step, ...]) -> Mine:
        """A plan cannot know how many pickaxes a search wears out, and no tree grows below."""
        ores = [later.blocks[0] for later in steps if isinstance(later, Mine)]
        depths = [y for ore in ores if (y := ore_depth(ore, self.work.registry)) is not None]
        if self._has_spare_wood or not depths or not is_log(step.blocks[0]):
            return step
        self._has_spare_wood = True
        return replace(step, count=step.count + _spare_logs(min(depths)))

    def _fetch_spare_wood(self, depth: int) -> None:
        """For a bot that came with a pickaxe, so that its plan has no wood in it."""
        work = self.work
        self._has_spare_wood = True
        state, logs = work.body.state(), tuple(self._landmarks[0])
        uses = sum(left for tool, left in state.tool_uses.items() if tool.endswith("_pickaxe"))
        if uses > _USES_PER_LEVEL * (state.position.y - depth) + _USES_AT_DEPTH:
            return
        miner = Miner(work)
        quarry = Quarry(miner, logs, living_trees=True)
        area = Area(state.position.block, _WIDE, budget=12_000)
        for _ in range(_spare_logs(depth) - self.carried(logs)):
            if not quarry.mine_one(area):
                break
        miner.collector.collect()

    def _mine(self, step: Mine) -> None:
        work = self.work
        miner = Miner(work)
        quarry = Quarry(miner, step.blocks, living_trees=True)
        total = self.carried(step.items) + step.count
        depth = self._depth_of(step.blocks)
        visited: set[looking.Sighting] = set()
        legs = 0
        while (lacking := total - self.carried(step.items)) > 0:
            self._keep_fed()
            if miner.collector.pending >= lacking:
                miner.collector.collect()
                continue
            here = work.body.last_state.position.block
            # A wide search is dear where it finds only what lies behind walls.
            is_wide = depth is None or legs % 4 == 0
            area = Area(here, _WIDE, budget=12_000) if is_wide else Area(here, _CLOSE, budget=500)
            try:
                if quarry.mine_one(area):
                    legs = 0 if is_wide else 1
                    work.report(f"Mining {step.blocks[0]}: {miner.mined} so far.")
                    continue
            except Failure as failure:
                if failure.data.get("check") != "tool":
                    raise
                miner.collector.collect()
                return
            legs += 1
            if not self._go_to_remembered(step.blocks, visited):
                self._search(step.blocks[0], depth, legs)
            quarry.look_anew()

    def _hunt(self, step: Hunt) -> None:
        work = self.work
        total = self.carried(step.items) + step.count
        tried: set[int] = set()
        legs = 0
        while self.carried(step.items) < total:
            self._keep_fed()
            prey = [e for e in work.body.entities() if e.name in step.mobs and e.id not in tried]
            if prey:
                tried.add(prey[0].id)
                with suppress(Failure):
                    combat.hunt(work, prey[0])
            else:
                legs += 1
                self._search(step.mobs[0], None, legs)

    def _go_to_remembered(self, names: tuple[str, ...], visited: set[looking.Sighting]) -> bool:
        here = self.work.body.last_state.position
        for sighting in looking.remembered_blocks(self.work, names):
            is_far = _WIDE < here.distance_to(sighting.position.foot) < _FURTHEST_MEMORY
            if is_far and sighting not in visited and len(visited) < 3:
                visited.add(sighting)
                with suppress(Failure):
                    approach(self.work, sighting.position)
                    return True
        return False

    def _search(self, what: str, depth: int | None, legs: int) -> None:
        work = self.work
        if legs > _MOST_LEGS["roaming" if depth is None else "digging"]:
            raise Failure(
                Code.NO_BLOCK if what in work.registry.blocks else Code.NO_ENTITY,
                f"A long search found no {what}.",
                "Move to another landscape, or take it from a chest.",
            )
        work.report(f"Looking for {what}, now at {work.body.last_state.position.block}.")
        if depth is None:
            self._explorer.roam()
            return
        if not self._has_spare_wood:
            self._fetch_spare_wood(depth)
        self._replace_pickaxe()
        self._make_room()
        work.saved_tools = _PRECIOUS
        try:
            self._explorer.prospect(depth)
        finally:
            work.saved_tools = frozenset()

    def _depth_of(self, blocks: tuple[str, ...]) -> int | None:
        """Where to dig for them, or None for what is found on the surface."""
        if "stone" in blocks:
            return min(50, self.work.body.last_state.position.block.y - 8)
        depth = ore_depth(blocks[0], self.work.registry)
        return _ROCKS.get(blocks[0]) if depth is None else depth

    def _replace_pickaxe(self) -> None:
        """Tunnels are dug with stone, so that a better pickaxe lasts until the ore is found."""
        uses = self.work.body.state().tool_uses
        cheap = [tool for tool in uses if tool.endswith("_pickaxe") and tool not in _PRECIOUS]
        if sum(uses[tool] for tool in cheap) >= _USES_PER_LEG:
            return
        with suppress(Failure):
            steps = self.plan(("stone_pickaxe",), 1, Means.CRAFT)
            for index in range(len(steps)):
                super().take_step(steps[index:])
        self.stations.pack_up()

    def _make_room(self) -> None:
        """Throws rubble back down the tunnel: only what this job has dug, and beyond a stack."""
        work = self.work
        state = work.body.state()
        if state.used_slots < _CROWDED:
            return
        work.body.look(self._explorer.behind())
        for item in set(FILLERS) - {work.data["item"]}:
            dug = state.inventory.get(item, 0) - work.before.inventory.get(item, 0)
            if (spare := dug - self._needed[item] - _RUBBLE_KEPT) > 0:
                throw(work, [item], spare)

    def _keep_fed(self) -> None:
        work = self.work
        eating.eat_if_hungry(work, below=_HUNGRY)
        if work.body.last_state.food > eating.STARVING:
            return
        for mob in work.body.entities():
            is_meat = any(is_food(item, work.registry) for item in mob_yields(mob.name))
            if mob.kind == "mob" and is_meat and mob.distance < _WIDE / 2:
                with suppress(Failure):
                    combat.hunt(work, mob)
                eating.eat_if_hungry(work, below=_HUNGRY)
                return


def _spare_logs(depth: int) -> int:
    return 6 if depth < 0 else 2


def _uses(step: Step) -> Counter[str]:
    if isinstance(step, Craft):
        return step.ingredients
    return Counter({step.input: step.count} if isinstance(step, Smelt) else {})
