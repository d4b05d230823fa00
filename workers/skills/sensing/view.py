"""The blocks of a box that the bot can see, from where it is or after a walk."""

import base64
from array import array
from functools import cached_property
from itertools import product

from minefleet.game.blocks import is_air, is_fluid, is_leaves, is_log, is_natural, is_water
from minefleet.models.geometry import Position, Xyz

from ...bot.wire.answers import BlockSurvey, SurveyedState
from ...bot.wire.routing import Box

_SEE_THROUGH = ("glass", "pane", "fence", "gate", "door", "bars", "ladder", "leaves", "carpet")
_SIDES = ((1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1))
_ABOVE, _BELOW = 8, 6


def box_around(feet: Position, radius: int) -> Box:
    x, y, z = feet.xyz
    return [(x - radius, x + radius), (y - _BELOW, y + _ABOVE), (z - radius, z + radius)]


class View:
    def __init__(self, survey: BlockSurvey, box: Box, feet: Position) -> None:
        """The box must hold the bot's head."""
        self.box, self.feet = box, feet
        xs, ys, zs = (range(low, high + 1) for low, high in box)
        indexes = array("H", base64.b64decode(survey.cells))
        places = ((x, y, z) for y, z, x in product(ys, zs, xs))
        self._states = dict(zip(places, map(survey.palette.__getitem__, indexes), strict=True))

    @cached_property
    def seen(self) -> dict[Xyz, SurveyedState]:
        """The open space that the bot is in, and what borders on it. So no buried ore is told."""
        head = self.feet.offset(dy=1).xyz
        seen, edge = {head: self._states[head]}, [head]
        for x, y, z in edge:
            for dx, dy, dz in _SIDES:
                at = (x + dx, y + dy, z + dz)
                if at not in seen and (state := self._states.get(at)) and state.name != "unloaded":
                    seen[at] = state
                    if not state.solid or state.name.endswith(_SEE_THROUGH):
                        edge.append(at)
        return seen

    @cached_property
    def surfaces(self) -> dict[tuple[int, int], tuple[int, str]]:
        """Of each column that has one, by x and z."""
        xs, _, zs = (range(low, high + 1) for low, high in self.box)
        return {(x, z): top for x, z in product(xs, zs) if (top := self.surface(x, z))}

    def surface(self, x: int, z: int) -> tuple[int, str] | None:
        """The height at which feet would be, and the ground or fluid there. The one nearest to
        the bot's own height is meant. Trees and what has been built stand on it."""
        found = []
        for y in range(*self.box[1]):
            state, above = self._states[x, y, z], self.seen.get((x, y + 1, z))
            if above and _is_floor(state) and not _is_floor(above):
                found.append((y + 1, "water" if is_water(state.name) else state.name))
        return min(found, key=lambda one: abs(one[0] - self.feet.y), default=None)

    def is_clear(self, x: int, y: int, z: int, height: int) -> bool:
        """Of everything but grass and flowers."""
        states = (self._states.get((x, y + up, z)) for up in range(height))
        return all(s and not s.solid and (is_air(s.name) or is_natural(s.name)) for s in states)


def _is_floor(state: SurveyedState) -> bool:
    name = state.name
    return is_fluid(name) or (
        state.solid and is_natural(name) and not (is_leaves(name) or is_log(name))
    )
