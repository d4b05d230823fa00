"""A builder's ways across its site, and the scaffolding that they take.

A trip's scaffolding stays until the bot has gone back along it. A crossing leads from one part of
the building to another, and its scaffolding is taken up behind the bot as it goes.
"""

from dataclasses import replace
from itertools import groupby, pairwise

from minefleet.game.drops import drops_of
from minefleet.game.scaffold_blocks import SCAFFOLD_BLOCKS
from minefleet.models.geometry import Position

from ...bot.wire import Route
from ...context import JobContext
from ..movement import goals
from ..movement.goals import Goal
from ..movement.path_options import PathOptions
from ..movement.walking import plan, target_of, walk
from .crew import Crew
from .scaffolds import Scaffolds
from .site import BuildingSite

REVERSIBLE = PathOptions(max_drop=1, budget=2500)
BUILDING = replace(REVERSIBLE, building=True)
ANY_WALK = PathOptions(budget=6000)
ANY_BUILDING = replace(ANY_WALK, building=True)
_STAIRS = PathOptions(digging=True, max_drop=1, budget=3000)
_SHORT_WALK, _LONG_WALK, _STEPS_PER_BLOCK = 5, 10, 5
_SHORT_EXTENSION, _LONGEST_TRIP = 3, 32
_MOST_SPARED = 256
_TALLEST_REMOVABLE = 3
"""Of a pillar, from beside its top."""
_FRAGILE = (
    *("glass", "pane", "chest", "barrel", "box", "door", "bed", "bookshelf", "glowstone", "ice"),
    *("furnace", "smoker", "hopper", "dispenser", "dropper", "leaves", "sea_lantern"),
)
"""These do not drop whole, or may hold items."""

Cells = tuple[Position, ...]


class Ways:
    """Each method that walks returns the goal's target that it has come to, or None."""

    def __init__(
        self, context: JobContext, site: BuildingSite, crew: Crew, scaffolds: Scaffolds
    ) -> None:
        self.kept = 0
        """How much of the chain of scaffolding is the tower. The rest is a trip."""
        self.may_cross = False
        """Whether someone sees to it that the bot can get down from wherever it goes."""
        self.keeps_ways_clear = False
        """In a finished building, a step that is left on the stairs shuts the others in or out."""
        self._context, self._site, self._crew, self._scaffolds = context, site, crew, scaffolds
        names = {target.state.name for target in site.layout.targets if target.item}
        self._breakable = frozenset(
            {n for n in names if not n.endswith(_FRAGILE)} | {*SCAFFOLD_BLOCKS}
        )

    @property
    def is_on_a_trip(self) -> bool:
        return len(self._scaffolds.chain) > self.kept

    def step_to(self, goal: Goal) -> Position | None:
        """Only if it is a few steps away."""
        options = self.options(replace(REVERSIBLE, budget=60))
        route = plan(self._context, goal, options)
        return self.follow(goal, options, route) if len(route.steps) <= _SHORT_WALK else None

    def reach(self, goal: Goal, avoid: Cells = (), *, on_foot: bool = False) -> Position | None:
        """With no long drop, and nothing broken."""
        context = self._context
        walking, building = (self.options(base, avoid) for base in (REVERSIBLE, BUILDING))
        route = plan(context, goal, walking)
        if self.is_on_a_trip and not (route.found and len(route.steps) <= _SHORT_WALK):
            if not on_foot and len(self._scaffolds.chain) - self.kept < _LONGEST_TRIP:
                further = plan(context, goal, replace(building, budget=150))
                if further.found and 0 < blocks_in(further) <= _SHORT_EXTENSION:
                    return self.follow(goal, building, further)
            self.end_trip()
            route = plan(context, goal, walking)
        if on_foot or (route.found and len(route.steps) <= _LONG_WALK):
            return self.follow(goal, walking, route)
        built = plan(context, goal, replace(building, budget=150) if route.found else building)
        crosses = self.may_cross and is_crossing(built)
        # A trip must be walked back.
        if route.found and not (built.found and effort(built) * (2 - crosses) < effort(route)):
            return self.follow(goal, walking, route)
        if crosses:
            return self.cross(goal, building, built)
        if self.keeps_ways_clear and built.found and (count := _steps_past_low_obstacles(built)):
            end = built.steps[count - 1].cell
            if not self.cross(goals.at(end), building, replace(built, steps=built.steps[:count])):
                return None
            if count == len(built.steps):
                return target_of(built) if built.target else context.feet()
            built = replace(built, start=end, steps=built.steps[count:])
        return self.follow(goal, building, built)

    def from_below(self, goal: Goal, cell: Position, avoid: Cells) -> Position | None:
        """Walks as near as it can first, since a search that may build does not see far."""
        options = self.options(replace(REVERSIBLE, budget=8000), avoid)
        if not (nearest := plan(self._context, goals.at(cell), options)).steps:
            return None
        walk(self._context, goals.at(nearest.steps[-1].cell), options)
        return self.reach(goal, avoid)

    def force(self, goal: Goal, avoid: Cells = (), *, breaking_in: bool) -> Position | None:
        """For when `reach` has failed: with drops, or through the terrain or the building."""
        scaffolds, bases = self._scaffolds, [ANY_WALK, ANY_BUILDING, _STAIRS]
        if breaking_in:
            bases.append(replace(ANY_BUILDING, digging=True, own_blocks=self._breakable))
        for base in bases:
            options = self.options(base, (*avoid, *(self._irreplaceable() if base.digging else ())))
            if not (route := plan(self._context, goal, options)).found:
                continue
            holes = [cell for step in route.steps for cell in step.dig]
            self._crew.tell(way_out=(*self._crew.own.way_out, *(cell.xyz for cell in holes)))
            go = self.cross if self.may_cross and is_crossing(route) else self.follow
            reached = go(goal, options, route)
            for cell in holes:
                scaffolds.collector.expect_from(cell)
            if holes:
                scaffolds.pick_up()
            return reached
        return None

    def _irreplaceable(self) -> list[Position]:
        """The building's blocks that drop something else, as stone does."""
        site, registry = self._site, self._context.registry
        is_lost = (
            bool(one.item) and one.item not in drops_of(one.state.name, registry)
            for one in site.layout.targets
        )
        return site.nearest(site.where(is_lost) & site.solid, self._context.feet(), _MOST_SPARED)

    def cross(self, goal: Goal, options: PathOptions, route: Route) -> Position | None:
        scaffolds, start = self._scaffolds, len(self._scaffolds.chain)

        def take_up_behind(cell: Position, feet: Position) -> None:
            underfoot = feet.offset(dy=-1)
            behind = (one.position for one in scaffolds.chain[start:])
            scaffolds.let_go(place for place in behind if place != underfoot)
            if cell != feet:
                scaffolds.sweep()
            scaffolds.note(cell, feet)

        # The route is cut where it steps off its scaffolding, which is still within reach there.
        cuts = [step.cell for last, step in pairwise(route.steps) if last.place and not step.place]
        rolling = replace(options, before_building=take_up_behind)
        for cut in cuts:
            steps = route.steps[: 1 + next(i for i, s in enumerate(route.steps) if s.cell == cut)]
            if not walk(self._context, goals.at(cut), rolling, replace(route, steps=steps)):
                return None
            scaffolds.let_go_after(start)
            scaffolds.sweep()
            route = replace(route, start=cut, steps=route.steps[len(steps) :])
        return self.follow(goal, rolling, route) if route.steps else target_of(route)

    def end_trip(self) -> None:
        if not self._scaffolds.retreat(self.kept):
            self._scaffolds.let_go_after(self.kept)

    def options(self, base: PathOptions, avoid: Cells = ()) -> PathOptions:
        return self._scaffolds.options(replace(base, avoid=avoid))

    def plan(self, goal: Goal, base: PathOptions) -> Route:
        return plan(self._context, goal, self.options(base))

    def follow(self, goal: Goal, options: PathOptions, route: Route) -> Position | None:
        if not (route.found and walk(self._context, goal, options, route)):
            return None
        return target_of(route) if route.target else self._context.feet()


def blocks_in(route: Route) -> int:
    return sum(step.place is not None for step in route.steps)


def effort(route: Route) -> int:
    return len(route.steps) + _STEPS_PER_BLOCK * blocks_in(route)


def _steps_past_low_obstacles(route: Route) -> int:
    """How much of the route can be crossed, because a safe drop leads back past its scaffolding."""
    count, blocks, height = 0, 0, route.start.y if route.start else 0
    for index, step in enumerate(route.steps):
        blocks += bool(step.place)
        if blocks and (blocks > _SHORT_EXTENSION or abs(step.cell.y - height) > ANY_WALK.max_drop):
            break
        if not step.place:
            count, blocks, height = index + 1 if blocks else count, 0, step.cell.y
    return count


def is_crossing(route: Route) -> bool:
    """Whether it ends off its scaffolding, all of which can be taken up on the way."""
    columns = ((step.place.x, step.place.z) for step in route.steps if step.place)
    tallest = max((len(list(run)) for _, run in groupby(columns)), default=0)
    ends_off = bool(route.steps) and not route.steps[-1].place
    return route.found and ends_off and tallest <= _TALLEST_REMOVABLE
