"""Gets a builder to its work, and always down again.

Nobody can build downwards from a roof. So a bot goes up by a tower beside the building, and raises
the tower whenever it could no longer walk back to it. Other scaffolding is a short trip from
there, or from the ground, and is taken down on the way back.
"""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile

import numpy as np

from minefleet.blueprints.targets import Work
from minefleet.game.scaffold_blocks import SCAFFOLD_BLOCKS
from minefleet.models.geometry import Position
from minefleet.plugins import Failure

from ...bot.client import retry_after_reflex
from ...bot.wire import Route
from ...context import JobContext
from ..movement import dig_and_build, goals, scaffolding
from ..movement.goals import Goal
from ..movement.path_options import MAKING_A_WAY, ON_FOOT, PathOptions
from ..movement.walking import approach, plan, target_of, walk
from . import ground
from .crew import Crew
from .scaffolds import Scaffolds
from .site import Site

_REVERSIBLE = PathOptions(max_drop=1, budget=2500)
_BUILDING = replace(_REVERSIBLE, building=True)
_WITH_A_MARGIN = PathOptions(max_drop=2, budget=3000)
_ANY_WALK = PathOptions(budget=6000)
_STAIRS = PathOptions(digging=True, max_drop=1, budget=3000)
_ANY_BUILDING = replace(_ANY_WALK, building=True)
_SHORT_WALK, _SHORT_EXTENSION, _LONGEST_TRIP = 5, 3, 32
_LONG_WALK, _STEPS_PER_BLOCK = 10, 6
_TOWER_EFFORT, _MOST_CLIMBS = 50, 3
_LANDINGS = 32
_NEAR_ENOUGH = 3
_HEALTH_KEPT = 8
_FRAGILE = (
    *("glass", "pane", "chest", "barrel", "box", "door", "bed", "bookshelf", "glowstone", "ice"),
    *("furnace", "smoker", "hopper", "dispenser", "dropper", "leaves", "sea_lantern"),
)
"""These do not drop whole, or may hold items."""


class Access:
    def __init__(self, context: JobContext, site: Site, crew: Crew, scaffolds: Scaffolds) -> None:
        self._context, self._site, self._crew, self._scaffolds = context, site, crew, scaffolds
        self._kept = len(scaffolds.chain)
        """How much of the chain is the tower and its bridge."""
        self._safe_height = -np.inf
        self._climbs = Counter[int]()
        names = {target.state.name for target in site.layout.targets if target.item}
        self._breakable = frozenset(n for n in names if not n.endswith(_FRAGILE)).union(
            SCAFFOLD_BLOCKS
        )

    @property
    def is_on_a_trip(self) -> bool:
        return len(self._scaffolds.chain) > self._kept

    @property
    def has_tower(self) -> bool:
        return self._tower()[1] is not None

    def reach(
        self, goal: Goal, avoid: tuple[Position, ...] = (), *, on_foot: bool = False
    ) -> Position | None:
        """By a way that leads back. Returns which of the goal's targets it has come to."""
        walking, building = (self._options(o, avoid) for o in (_REVERSIBLE, _BUILDING))
        route = plan(self._context, goal, walking)
        if self.is_on_a_trip and not (route.found and len(route.steps) <= _SHORT_WALK):
            if not route.found and not on_foot:
                further = plan(self._context, goal, replace(building, budget=300))
                more = sum(step.place is not None for step in further.steps)
                is_short = len(self._scaffolds.chain) - self._kept < _LONGEST_TRIP
                if further.found and more <= _SHORT_EXTENSION and is_short:
                    return self._follow(goal, building, further)
            self.end_trip()
            route = plan(self._context, goal, walking)
        if on_foot or (route.found and len(route.steps) <= _LONG_WALK):
            return self._follow(goal, walking, route)
        built = plan(
            self._context, goal, replace(building, budget=150) if route.found else building
        )
        if route.found and not (built.found and _effort(built) < _effort(route)):
            return self._follow(goal, walking, route)
        return self._follow(goal, building, built)

    def step_to(self, goal: Goal) -> Position | None:
        """Only if it is a few steps away."""
        options = self._options(replace(_REVERSIBLE, budget=60))
        route = plan(self._context, goal, options)
        return self._follow(goal, options, route) if len(route.steps) <= _SHORT_WALK else None

    def force_way(
        self, goal: Goal, avoid: tuple[Position, ...] = (), *, breaking_in: bool
    ) -> Position | None:
        """For when `reach` has failed: with drops, or through the terrain or the building."""
        ways = [_ANY_WALK, _ANY_BUILDING, _STAIRS]
        if breaking_in:
            ways.append(replace(_ANY_BUILDING, digging=True, own_blocks=self._breakable))
        for way in ways:
            options = self._options(way, avoid)
            if (route := plan(self._context, goal, options)).found:
                holes = [cell.xyz for step in route.steps for cell in step.dig]
                self._crew.tell(way_out=(*self._crew.own.way_out, *holes))
                reached = self._follow(goal, options, route)
                for cell in (cell for step in route.steps for cell in step.dig):
                    self._scaffolds.collector.expect_from(cell)
                self._scaffolds.pick_up()
                return reached
        return None

    def from_below(
        self, goal: Goal, cell: Position, avoid: tuple[Position, ...]
    ) -> Position | None:
        """Walks as near as it can first, since a search that may build does not see far."""
        options = self._options(replace(_REVERSIBLE, budget=8000), avoid)
        if not (nearest := plan(self._context, goals.at(cell), options)).steps:
            return None
        walk(self._context, goals.at(nearest.steps[-1].cell), options)
        return self.reach(goal, avoid)

    def end_trip(self) -> None:
        if not self._scaffolds.retreat(self._kept):
            self._scaffolds.let_go_after(self._kept)

    def may_climb_to(self, level: int) -> bool:
        """A bot that keeps coming down again has work to do down there."""
        return self._climbs[level] < _MOST_CLIMBS

    def climb(self, to: Position) -> None:
        """Onto the top of what stands so far, near this place."""
        self._climbs[to.y] += 1
        self.end_trip()
        if not (landings := self._landings(to)):
            return
        goal = goals.near([cell.foot for cell in landings], 0)
        if self.has_tower or to.y <= self._ground_level() + 2:
            for options in (
                self._options(_REVERSIBLE),
                self._lasting(replace(_BUILDING, budget=400)),
            ):
                route = plan(self._context, goal, options)
                built = sum(step.place is not None for step in route.steps)
                is_short = built <= _SHORT_EXTENSION and _effort(route) < _TOWER_EFFORT
                if is_short and self._follow(goal, options, route):
                    # So few can be removed from where the bot now stands.
                    self._scaffolds.let_go_after(self._kept)
                    return
        self._raise_tower(landings)

    def keep_way_down(self) -> None:
        """To be called as the bot rises with the building."""
        feet, top = self._context.feet(), self._tower()[1]
        if feet.y <= self._safe_height:
            return
        if self.is_on_a_trip:
            if feet.y > self._scaffolds.chain[-1].position.y + 2:
                self.end_trip()
            return
        self._safe_height = feet.y
        if top:
            is_safe = feet.y <= top.y + 1 or self._has_way(goals.at(top), _WITH_A_MARGIN)
        else:
            # A way through the building does not count, since its roof will close.
            is_safe = self._is_out() or feet.y <= self._ground_level() + 2
        if not is_safe and (landings := self._landings(feet)):
            self._raise_tower(landings)

    def leave(self) -> bool:
        """To the ground beside the site, with the tower taken down."""
        scaffolds = self._scaffolds
        self.end_trip()
        if self._return_to_tower():
            scaffolds.retreat(0)
        scaffolds.let_go_after(0)
        self._kept, self._safe_height = 0, -np.inf
        self._climbs.clear()
        is_out = self._is_out() or self._go_out()
        scaffolds.let_go_after(0)
        if is_out:
            self._crew.tell(way_out=())
        return is_out

    def come_back(self) -> None:
        """From storage, or from a mine."""
        context, centre = self._context, self._site.region.centre
        for options in (ON_FOOT, MAKING_A_WAY):
            with suppress(Failure):
                approach(context, centre, options)
                home = goals.near([cell.foot for cell in self._ground()], _NEAR_ENOUGH)
                if walk(context, home, options):
                    break
            with suppress(Failure):
                context.run({"action_type": "go_to_surface"})
        scaffolding.take_down(context)

    def _is_out(self) -> bool:
        feet = self._context.feet()
        spans = zip(feet.xyz[::2], self._site.bounds[::2], strict=True)
        is_beside = any(not low <= at <= high for at, (low, high) in spans)
        return is_beside and all(b.position != feet.offset(dy=-1) for b in self._scaffolds.all)

    def _go_out(self) -> bool:
        home = self._home()
        if self.force_way(home, breaking_in=True):
            return True
        context = self._context
        for drop in range(4, int(context.client.state().health) - _HEALTH_KEPT + 4):
            if walk(context, home, self._options(replace(_ANY_WALK, max_drop=drop))):
                context.warn("The bot found no way down from the building, and jumped.")
                return True
        return False

    def _return_to_tower(self) -> bool:
        """Takes its bridge down on the way."""
        (length, top), scaffolds = self._tower(), self._scaffolds
        if not top:
            return False
        goal = goals.at(top)
        is_there = scaffolds.retreat(length) and self.reach(goal, on_foot=True)
        scaffolds.let_go_after(length)
        self._kept = length
        if not is_there and self._context.feet().y >= top.y - 3:
            is_there = self.force_way(goal, breaking_in=False)
            if not is_there and not self._has_way(self._home(), _ANY_WALK):
                is_there = self.force_way(goal, breaking_in=True)
        scaffolds.let_go_after(length)
        return bool(is_there)

    def _raise_tower(self, landings: list[Position]) -> bool:
        """Until the work can be walked to, or else to its height, for a bridge."""
        context, scaffolds = self._context, self._scaffolds
        goal, level = goals.near([cell.foot for cell in landings], 0), max(c.y for c in landings)
        if not self._return_to_tower():
            climbs = self._climbs.copy()
            self.leave()
            self._climbs = climbs
            places = ground.tower_places(context, self._site, landings, self._scaffold_cells())
            if not any(walk(context, goals.at(base), self._options(_ANY_WALK)) for base in places):
                return False
            self._pillar_up()
        while (rest := level - context.feet().y) > 0:
            route = plan(context, goal, self._options(replace(_REVERSIBLE, budget=600)))
            is_quicker = route.found and len(route.steps) <= _LONG_WALK + 2 * rest
            if is_quicker or not self._pillar_up():
                break
        self._kept = len(scaffolds.chain)
        bridging = self._lasting(_BUILDING)
        route = plan(context, goal, bridging)
        has_arrived = bool(self._follow(goal, bridging, route) or self.reach(goal))
        self._kept, self._safe_height = len(scaffolds.chain), context.feet().y
        return has_arrived

    @retry_after_reflex
    def _pillar_up(self) -> bool:
        context, options = self._context, self._options(replace(_BUILDING, digging=True))
        feet = context.feet()
        with suppress(Failure):
            for cell in (feet, feet.offset(dy=2)):
                dig_and_build.clear(context, cell, options)
            return dig_and_build.build(context, feet, feet, options)
        return False

    def _tower(self) -> tuple[int, Position | None]:
        """How many blocks it has, and the place on top of it."""
        kept = self._scaffolds.chain[: self._kept]
        if not kept:
            return 0, None
        base = kept[0].position
        is_in_line = (
            one.placed_from == one.position == base.offset(dy=i) for i, one in enumerate(kept)
        )
        length = sum(takewhile(bool, is_in_line))
        return length, base.offset(dy=length) if length else kept[0].placed_from

    def _landings(self, near: Position) -> list[Position]:
        """Places to stand on the building, at this height or else just below it."""
        site = self._site
        on_top = np.roll(site.solid & (site.work == Work.NONE), 1, axis=0) & ~site.solid
        for y in range(near.y, max(site.origin.y, near.y - 3), -1):
            cells = site.nearest(on_top & (site.heights == y), near, _LANDINGS)
            if found := [b.position for b in self._context.client.blocks(cells) if b.standable]:
                return found
        return []

    def _home(self) -> Goal:
        return goals.near([cell.foot for cell in self._ground()], 1)

    def _ground(self) -> list[Position]:
        return ground.around(self._context, self._site, self._scaffold_cells())

    def _ground_level(self) -> int:
        return max((cell.y for cell in self._ground()), default=self._site.origin.y)

    def _scaffold_cells(self) -> list[Position]:
        return [block.position for block in self._scaffolds.all]

    def _options(self, base: PathOptions, avoid: tuple[Position, ...] = ()) -> PathOptions:
        return self._scaffolds.options(replace(base, avoid=avoid))

    def _lasting(self, base: PathOptions) -> PathOptions:
        """For scaffolding that stays a while, which must not take the place of a block."""
        site, feet = self._site, self._context.feet()
        waiting = site.nearest(site.needing(Work.PLACE), feet, 1000)
        return self._options(replace(base, kept_free=tuple(waiting)))

    def _has_way(self, goal: Goal, base: PathOptions) -> bool:
        return plan(self._context, goal, self._options(base)).found

    def _follow(self, goal: Goal, options: PathOptions, route: Route) -> Position | None:
        is_there = route.found and walk(self._context, goal, options, route)
        return target_of(route) if is_there else None


def _effort(route: Route) -> int:
    return sum(1 + _STEPS_PER_BLOCK * bool(step.place) for step in route.steps)
