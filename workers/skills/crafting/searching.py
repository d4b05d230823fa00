"""Goes on looking for a block or a mob, one leg at a time: over the land, or through the rock."""

from collections.abc import Callable, Collection
from contextlib import suppress

from minefleet.game.blocks import is_log
from minefleet.models.geometry import Position
from minefleet.plugins import Code, Failure

from ...context import JobContext
from ..mining.prospecting import Prospector
from ..movement import goals
from ..movement.exploring import Explorer
from ..movement.path_options import PathOptions
from ..movement.walking import approach, walk_towards
from ..sensing import line_of_sight

WIDE, CLOSE = 48, 12
VALUABLE_PICKAXES = frozenset(f"{tier}_pickaxe" for tier in ("iron", "diamond", "netherite"))
"""Kept for the ore that needs them."""
_HORIZON = 128
_FURTHEST_MEMORY = 200
_MOST_LEGS = {"roaming": 20, "digging": 200}
_MOST_LEGS_IN_PLACE = 2


class Search:
    def __init__(
        self,
        context: JobContext,
        prospector: Prospector,
        before_digging: Callable[[int, bool], None],
    ) -> None:
        self.legs = 0
        """Since the last find."""
        self._context = context
        self._prospector = prospector
        self._explorer = Explorer(context)
        self._before_digging = before_digging
        self._legs_in_place = 0
        self._visited: set[Position] = set()

    def start(self) -> None:
        self.legs = self._legs_in_place = 0
        self._visited.clear()

    def go_on(self, names: Collection[str], depth: int | None) -> None:
        """One leg. `depth` is where to dig, or None on the surface. Raises after too many."""
        context, what = self._context, next(iter(names))
        self.legs += 1
        if self.legs > _MOST_LEGS["roaming" if depth is None else "digging"]:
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

    def _dig_for(self, names: Collection[str], depth: int) -> bool:
        context = self._context
        self._before_digging(depth, "stone" not in names)
        context.saved_tools = VALUABLE_PICKAXES
        try:
            y = context.feet().y
            if "stone" in names and y > depth and self._prospector.dig_stairs(depth, 1):
                return True
            return self._prospector.prospect(depth)
        finally:
            context.saved_tools = frozenset()

    def _head_for(self, names: Collection[str]) -> bool:
        """Towards some that lie in the open far off, or that the fleet remembers."""
        context = self._context
        if next(iter(names)) not in context.registry.blocks or len(self._visited) >= 4:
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
                return context.feet().distance_to(here) > CLOSE
        return False
