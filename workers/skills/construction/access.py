"""Gets a builder up to its work, and always down again.

Nobody can build downwards from a roof. So a bot goes up by a tower beside the building, and raises
the tower before it could no longer get back to it.
"""

import math
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import product, takewhile

import numpy as np

from minefleet.blueprints.targets import Work
from minefleet.models.geometry import Position
from minefleet.plugins import Failure

from ...bot.client import retry_after_reflex
from ...bot.wire import cell_at
from ...bot.wire.routing import BlockChoice, Placement
from ...context import JobContext
from ..inventory import holding
from ..movement import dig_and_build, goals, scaffolding
from ..movement.goals import Goal
from ..movement.path_options import PathOptions
from ..movement.walking import plan, walk
from ..storage.returning import walk_back
from . import ground
from .crew import Crew
from .scaffolds import Scaffolds
from .site import BuildingSite
from .ways import ANY_BUILDING, ANY_WALK, BUILDING, REVERSIBLE, Ways, effort, is_crossing

_WITH_A_MARGIN = PathOptions(max_drop=2, building=True, budget=800)
_SAFE_DROP = 2
"""One less than a bot can fall unhurt, since it may step up before it next looks."""
_DOWN_FROM_TOWER = PathOptions(building=True, budget=800)
_WITHIN_REACH = 6
_TOWER_EFFORT, _MOST_CLIMBS = 50, 3
_LANDINGS = 32
_NEAR_ENOUGH = 3
_HEALTH_KEPT = 8


class Access:
    def __init__(
        self, context: JobContext, site: BuildingSite, crew: Crew, scaffolds: Scaffolds
    ) -> None:
        self.ways = Ways(context, site, crew, scaffolds)
        self._context, self._site, self._crew, self._scaffolds = context, site, crew, scaffolds
        self._safe_height = -math.inf
        self._climbs = Counter[int]()
        # A job that was interrupted may have left a tower, and a trip beyond it.
        chain = scaffolds.chain
        in_line = (
            b.placed_from == b.position == chain[0].position.offset(dy=i)
            for i, b in enumerate(chain)
        )
        self.ways.kept = sum(takewhile(bool, in_line))

    @property
    def top(self) -> Position | None:
        """The place on top of the tower."""
        tower = self._scaffolds.chain[: self.ways.kept]
        return tower[-1].position.offset(dy=1) if tower else None

    def may_climb_to(self, level: int) -> bool:
        """A bot that keeps coming down again has work to do down there."""
        return self._climbs[level] < _MOST_CLIMBS

    def climb(self, to: Position) -> None:
        """Onto the top of what stands so far, near this place."""
        ways = self.ways
        self._climbs[to.y] += 1
        ways.end_trip()
        if not (landings := self._landings(to)):
            return
        goal = goals.near([cell.foot for cell in landings], 0)
        if self.top or to.y <= self._ground_level() + 2:
            routes = [ways.plan(goal, REVERSIBLE), ways.plan(goal, replace(BUILDING, budget=400))]
            route = min(filter(is_crossing, routes), key=effort, default=None)
            if (
                route
                and effort(route) < _TOWER_EFFORT
                and ways.cross(goal, ways.options(BUILDING), route)
            ):
                return
        self._raise_tower(landings)

    def keep_way_down(self) -> None:
        """To be called as the bot rises with the building."""
        ways, feet = self.ways, self._context.feet()
        if ways.is_on_a_trip:
            if feet.y > self._scaffolds.chain[-1].position.y + 2:
                ways.end_trip()
            return
        self._add_to_tower(feet.y)
        if feet.y <= self._safe_height:
            return
        self._safe_height = feet.y
        if top := self.top:
            is_safe = feet.y <= top.y + _SAFE_DROP or self._has_lasting_way_to(top)
        else:
            # A way through the building does not count, since its roof will close.
            is_safe = self._is_out() or feet.y <= self._ground_level() + 2
        if not is_safe and (landings := self._landings(feet)):
            self._raise_tower(landings)

    def come_down(self) -> None:
        """By the tower, which is taken down."""
        scaffolds, ways = self._scaffolds, self.ways
        if self._return_to_tower():
            scaffolds.retreat(0)
        scaffolds.let_go_after(0)
        ways.kept, self._safe_height = 0, -math.inf
        self._climbs.clear()

    def leave(self) -> bool:
        """To the ground beside the site."""
        self.come_down()
        if is_out := self._is_out() or self._go_out():
            self._crew.tell(way_out=())
        return is_out

    def close_holes_if_free(self) -> None:
        """Lets the team fill the holes that this bot has made, if it can leave without them."""
        if holes := tuple(map(cell_at, self._crew.own.way_out)):
            options = self.ways.options(ANY_WALK, avoid=(*holes, *(c.offset(dy=-1) for c in holes)))
            if not self.ways.is_on_a_trip and plan(self._context, self._home(), options).found:
                self._crew.tell(way_out=())

    def go_below(self, cell: Position) -> None:
        """To the ground beside the site that is nearest to it."""
        places = ground.around(self._context, self._site, self._scaffold_cells(), near=cell)
        if places:
            walk(self._context, goals.near([places[0].foot], 1), self.ways.options(ANY_WALK))

    def come_back(self) -> None:
        """From storage, or from a mine."""
        context, centre = self._context, self._site.region.centre
        walk_back(context, centre, lambda: self._home(_NEAR_ENOUGH), by_surface=True)
        scaffolding.take_down(context)

    def _has_lasting_way_to(self, cell: Position) -> bool:
        """Not down through layers that are about to be filled."""
        site, route = self._site, self.ways.plan(goals.at(cell), _WITH_A_MARGIN)
        closing = site.needing(Work.PLACE) & (site.heights < self._context.feet().y - 1)
        return is_crossing(route) and not any(site.has(closing, step.cell) for step in route.steps)

    def _is_out(self) -> bool:
        feet = self._context.feet()
        spans = zip(feet.xyz[::2], self._site.bounds[::2], strict=True)
        is_beside = any(not low <= at <= high for at, (low, high) in spans)
        return is_beside and feet.offset(dy=-1) not in self._scaffold_cells()

    def _go_out(self) -> bool:
        context, home = self._context, self._home()
        if self._go_for_good(home, breaking_in=True):
            return True
        for drop in range(4, int(context.client.state().health) - _HEALTH_KEPT + 4):
            if walk(context, home, self.ways.options(replace(ANY_WALK, max_drop=drop))):
                context.warn("The bot found no way down from the building, and jumped.")
                return True
        return False

    def _return_to_tower(self) -> bool:
        ways = self.ways
        ways.end_trip()
        if not (top := self.top):
            return False
        goal = goals.at(top)
        routes = [ways.plan(goal, ANY_WALK), ways.plan(goal, replace(ANY_BUILDING, budget=800))]
        route = min(filter(is_crossing, routes), key=effort, default=None)
        if route and ways.cross(goal, ways.options(ANY_BUILDING), route):
            return True
        if self._context.feet().y < top.y - 3:
            return False
        # Holes in the building are worse than a tower that is left for later.
        is_cut_off = not ways.plan(self._home(), ANY_WALK).found
        return self._go_for_good(goal, breaking_in=is_cut_off)

    def _go_for_good(self, goal: Goal, *, breaking_in: bool) -> bool:
        ways = self.ways
        may_cross, ways.may_cross = ways.may_cross, True
        try:
            return ways.force(goal, breaking_in=breaking_in) is not None
        finally:
            ways.may_cross = may_cross
            self._scaffolds.let_go_after(ways.kept)

    def _raise_tower(self, landings: list[Position]) -> None:
        """To the height of the work, and then steps or bridges across."""
        context, ways = self._context, self.ways
        goal, level = goals.near([cell.foot for cell in landings], 0), max(c.y for c in landings)
        if not self._return_to_tower():
            climbs = self._climbs.copy()
            self.leave()
            self._climbs = climbs
            waiting = self._site.needing(Work.PLACE) & self._crew.share
            bases = ground.tower_places(context, self._site, waiting, level, self._scaffold_cells())
            if not any(walk(context, goals.at(base), ways.options(ANY_WALK)) for base in bases):
                return
        while context.feet().y < self._tower_height(level) and self._pillar_up():
            ways.kept = len(self._scaffolds.chain)
        route = ways.plan(goal, _DOWN_FROM_TOWER)
        if not (is_crossing(route) and ways.cross(goal, ways.options(_DOWN_FROM_TOWER), route)):
            ways.reach(goal)
        self._safe_height = context.feet().y

    def _tower_height(self, level: int) -> int:
        """Above the work, so that it lasts longer, as far as the building will rise."""
        site = self._site
        waiting = site.needing(Work.PLACE) & self._crew.share
        needed = site.highest(waiting) + 1 - _SAFE_DROP if waiting.any() else level
        return max(level, min(level + _SAFE_DROP, needed))

    @retry_after_reflex
    def _pillar_up(self) -> bool:
        context, options = self._context, self.ways.options(replace(BUILDING, digging=True))
        feet = context.feet()
        with suppress(Failure):
            for cell in (feet, feet.offset(dy=2)):
                dig_and_build.clear(context, cell, options)
            if dig_and_build.build(context, feet, feet, options):
                return True
        self._scaffolds.let_go_after(self.ways.kept)
        return False

    @retry_after_reflex
    def _add_to_tower(self, level: int) -> None:
        """In passing, which saves going there for it."""
        context, scaffolds, feet = self._context, self._scaffolds, self._context.feet()
        while (top := self.top) and top.distance_to(feet) < _WITHIN_REACH:
            if top.y >= self._tower_height(level):
                return
            if not (material := next(iter(scaffolds.carried()), None)):
                return
            if context.client.placeable([Placement(top, [BlockChoice(material, {})])]) != ["here"]:
                return
            holding.hold(context, material)
            scaffolds.note(top, top)
            if context.client.place(top) != "placed":
                scaffolds.let_go_after(self.ways.kept)
                return
            self.ways.kept += 1

    def _landings(self, near: Position) -> list[Position]:
        """Places to stand on the building, at this height or else just below it."""
        site = self._site
        on_top = np.roll(site.solid & (site.work == Work.NONE), 1, axis=0) & ~site.solid
        # Under an overhang, the next block may wall the bot in.
        is_covered = np.logical_or.accumulate(site.solid[::-1])[::-1]
        heights = range(near.y, max(site.origin.y, near.y - 3), -1)
        for places, y in product((on_top & ~is_covered, on_top), heights):
            cells = site.nearest(places & (site.heights == y), near, _LANDINGS)
            if found := [b.position for b in self._context.client.blocks(cells) if b.standable]:
                return found
        return []

    def _home(self, distance: float = 1) -> Goal:
        return goals.near([cell.foot for cell in self._ground()], distance)

    def _ground(self) -> list[Position]:
        return ground.around(self._context, self._site, self._scaffold_cells())

    def _ground_level(self) -> int:
        return max((cell.y for cell in self._ground()), default=self._site.origin.y)

    def _scaffold_cells(self) -> list[Position]:
        return [block.position for block in self._scaffolds.all]
