"""Looks for ore, one leg at a time: through caves where it sees them, and else by digging."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from minefleet.game.blocks import is_ground, is_ore
from minefleet.models.geometry import SIDES, Direction, Point, Position
from minefleet.plugins import Failure

from ...bot.client import retry_after_reflex
from ...bot.wire import Route
from ...context import JobContext
from ..combat.avoiding import leads_to_monsters, near_monsters
from ..movement import goals
from ..movement.exploring import first_heading
from ..movement.path_options import PathOptions
from ..movement.shortcuts import SECONDS_PER_DIG, SECONDS_PER_STEP, STAIRS, quickest, seconds_for
from ..movement.walking import plan, walk
from ..sensing.lookout import Lookout
from . import breaking

_STAIR_LEG = 4
_TUNNEL_LEG = 4
"""Holes this far apart show different rock."""
_HOLE_DEPTH = 5
_SECONDS_PER_LEVEL = SECONDS_PER_STEP + 3 * SECONDS_PER_DIG
_ORE_BAND = 24
"""Levels above and below the best one in which a cave's walls are well worth a look."""
_CAVE_SECONDS = 14
"""How long it takes to expose by digging as much rock as the next bend of a cave shows."""
_DETOUR = 1.4
_LEAST_GAIN = 4
_MOST_TRIES = 2
_SAME_PLACE = 7
_MOST_WANDERING = 60
"""Seconds in caves that lead no deeper, after which the bot digs for a while."""
_ANY_ROUTE = PathOptions(digging=True, building=True, budget=8000)


class Prospector:
    def __init__(self, context: JobContext, lookout: Lookout) -> None:
        self.way_home: set[Position] = set()
        """The blocks that the bot has stood on, which its way back needs."""
        self._context = context
        self._lookout = lookout
        self._heading = first_heading(context)
        self._tried: list[Position] = []
        self._wandered = 0.0

    def prospect(self, depth: int) -> bool:
        """False when the bot could go nowhere."""
        if self._context.client.state().in_water:
            walk(self._context, goals.LAND)
        if self.walk_on(depth):
            return True
        self._wandered = max(0, self._wandered - _CAVE_SECONDS / 2)
        self._avoid_bedrock()
        is_at_depth = abs(depth - self._context.feet().y) <= 2
        if not is_at_depth and self.dig_stairs(depth, _STAIR_LEG):
            return True
        if not self._tunnel():
            return self._jump_down(depth)
        if is_at_depth:
            for turn in (1, -1):
                self._dig_hole(self._side(turn))
        return True

    def dig_stairs(self, depth: int, most_levels: int) -> bool:
        """Straight where that can be, since a winding staircase shows the same rock twice."""
        feet = self._context.feet()
        rise = max(-most_levels, min(most_levels, depth - feet.y))
        ahead = feet.step(self._side(0), abs(rise)).offset(dy=rise)
        anywhere = goals.level(ahead.y)
        route = plan(self._context, anywhere, STAIRS)
        straight = plan(self._context, goals.at(ahead), replace(STAIRS, budget=200))
        seconds = partial(seconds_for, self._context)
        if straight.found and route.found and seconds(straight) <= seconds(route):
            route = straight
        is_safe = route.found and not leads_to_monsters(self._context, route)
        return is_safe and self._walk(anywhere, route, STAIRS)

    def behind(self) -> Point:
        """At eye level, where the bot has come from."""
        place = self._context.feet().step(self._side(2), 8).foot
        return Point(x=place.x, y=place.y + 1.6, z=place.z)

    def walk_on(self, depth: int) -> bool:
        """To a place in sight that saves digging: a slope, a ravine, or more of a cave."""
        self._lookout.look()
        feet, floors = self._context.feet(), self._lookout.floors

        def descent(cell: Position) -> float:
            return _SECONDS_PER_LEVEL * (abs(feet.y - depth) - abs(cell.y - depth))

        def worth(cell: Position) -> float:
            if not is_ground(floors[cell] or "air") or self._wandered > _MOST_WANDERING:
                return descent(cell)
            is_rich = abs(cell.y - depth) <= _ORE_BAND
            return descent(cell) + _CAVE_SECONDS * (1 if is_rich else 0.5)

        def gain(cell: Position) -> float:
            return worth(cell) - _DETOUR * SECONDS_PER_STEP * cell.distance_to(feet)

        tries, is_unsafe = 0, near_monsters(self._context)
        for cell in sorted(floors, key=gain, reverse=True):
            if gain(cell) < _LEAST_GAIN or tries == _MOST_TRIES:
                break
            if is_unsafe(cell) or any(cell.distance_to(one) < _SAME_PLACE for one in self._tried):
                continue
            tries += 1
            self._tried.append(cell)
            goal = goals.near([cell.foot], 2)
            choice = quickest(self._context, goal, 4000, worth(cell) - _LEAST_GAIN)
            if choice and not leads_to_monsters(self._context, choice[0]):
                self._context.report(f"Walking on to {cell}, to look for ore.", always=True)
                self._wandered += max(0, seconds_for(self._context, choice[0]) - descent(cell))
                return self._walk(goal, *choice)
        return False

    def _avoid_bedrock(self) -> None:
        """Beside a wall of it, as at the edge of a save, half of the digging shows nothing."""
        eye = self._context.feet().offset(dy=1)
        for turn in (1, -1):
            if self._context.client.block(eye.step(self._side(turn), 2)).name == "bedrock":
                self._heading -= turn
                return

    def _tunnel(self) -> bool:
        """Straight on where that is rock, so that a tunnel does not run out into the open."""
        feet = self._context.feet()
        ahead = {turn: feet.step(self._side(turn), _TUNNEL_LEG) for turn in (0, 1, -1, 2)}
        walls = self._context.client.blocks([cell.offset(dy=1) for cell in ahead.values()])
        is_open = {turn: not wall.full for turn, wall in zip(ahead, walls, strict=True)}
        turns = sorted(ahead, key=lambda turn: (turn == 2, is_open[turn]))
        return any(
            self._dig_to(goals.near([ahead[turn].foot], slack), budget, is_wary)
            for slack, budget, is_wary in ((0, 300, True), (2, 3000, True), (2, 3000, False))
            for turn in turns
            if slack or turn != 2
        )

    def _jump_down(self, depth: int) -> bool:
        """Off a ledge or out of a corner, for a bot that has no way on that it could walk back."""
        here = self._context.client.state().position
        aims = (goals.level(max(depth, here.block.y - _STAIR_LEG)), goals.away(here, _SAME_PLACE))
        return any(
            walk(self._context, aim, _ANY_ROUTE) and self._context.feet() != here.block
            for aim in aims
        )

    @retry_after_reflex
    def _dig_hole(self, side: Direction) -> None:
        """At eye level and as deep as the arm reaches. Each dig shows four blocks, not three."""
        context, eye = self._context, self._context.feet().offset(dy=1)
        for depth in range(1, _HOLE_DEPTH + 1):
            cell = eye.step(side, depth)
            block, above = context.client.blocks([cell, cell.offset(dy=1)])
            # Ore is left for a dig that fetches the drop, and a floor for those who walk on it.
            if not is_ground(block.name) or not (is_ground(above.name) or is_ore(above.name)):
                return
            with suppress(Failure):
                then = [cell.step(side)] if depth < _HOLE_DEPTH else []
                if breaking.clear(context, cell, force=False, then=then) == "broken":
                    continue
            return

    def _dig_to(self, goal: goals.Goal, budget: int, is_wary: bool) -> bool:
        route = plan(self._context, goal, replace(STAIRS, budget=budget))
        if is_wary and leads_to_monsters(self._context, route):
            return False
        return route.found and self._walk(goal, route, STAIRS)

    def _walk(self, goal: goals.Goal, route: Route, options: PathOptions) -> bool:
        cells = [self._context.feet(), *(step.cell for step in route.steps)]
        self.way_home.update(cell.offset(dy=-1) for cell in cells)
        last = (cells[-1].x - cells[-2].x, 0, cells[-1].z - cells[-2].z) if route.steps else None
        self._heading = next((i for i, s in enumerate(SIDES) if s.vector == last), self._heading)
        return walk(self._context, goal, options, route)

    def _side(self, turn: int) -> Direction:
        return SIDES[(self._heading + turn) % len(SIDES)]
