"""Compares an area with a field that is sown and has nothing ripe, and lists the difference."""

import math
from dataclasses import dataclass, field
from itertools import product

from minefleet.game.blocks import is_air, is_fluid, is_natural
from minefleet.game.crops import CROPS, TILLABLE, WATER_REACH
from minefleet.models.geometry import SIDES, Direction, Position, Region

from ...bot.wire import Block
from ...context import JobContext

_MOST_BLOCKS = 20_000
_FRUITS = ("melon", "pumpkin")
_LEAST_WATERED = 3
"""Blocks that make a hole and a bucket of water worth while."""


@dataclass
class Survey:
    ripe: list[Block] = field(default_factory=list)
    growing: list[Block] = field(default_factory=list)
    bare: list[Block] = field(default_factory=list)
    """Soil that could be sown, tilled or not."""


class Field:
    def __init__(self, context: JobContext, corners: tuple[Position, ...]) -> None:
        self._context = context
        self.bounds = Region(corners=(corners[0], corners[1])).bounds
        x, y, z = ((low + high) // 2 for low, high in self.bounds)
        self.centre = Position(x=x, y=y, z=z)

    def survey(self) -> Survey:
        """The corners may lie at the height of the soil, or at that of the plants."""
        client, found = self._context.client, Survey()
        for plant in client.blocks(self._search([*CROPS], above=1)):
            is_ripe = int(plant.properties.get("age", 0)) >= CROPS[plant.name].ripe_age
            (found.ripe if is_ripe else found.growing).append(plant)
        found.ripe += self._cane() + self._fruit()
        soil = self._search(["farmland", *TILLABLE], below=1)
        above = client.blocks([cell.offset(dy=1) for cell in soil])
        found.bare = client.blocks([c for c, top in zip(soil, above, strict=True) if is_weed(top)])
        return found

    def water_hole(self, survey: Survey) -> Position | None:
        """The bare block whose place, filled with water, would wet the most dry soil."""
        context = self._context
        plants = (plant for plant in survey.ripe + survey.growing if plant.name in CROPS)
        dry = {b.position.xyz for b in survey.bare} | {p.position.offset(dy=-1).xyz for p in plants}
        for water in self._search(["water"], above=1, below=1, around=WATER_REACH):
            dry -= _wetted_by(water)
        gains = {block.position: len(_wetted_by(block.position) & dry) for block in survey.bare}
        for cell in sorted(gains, key=lambda cell: (-gains[cell], cell.distance_to(self.centre))):
            if gains[cell] < _LEAST_WATERED:
                break
            banks = context.client.blocks([cell.step(side) for side in (*SIDES, Direction.DOWN)])
            if all(bank.solid for bank in banks) and banks[-1].full:
                return cell
        return None

    def _cane(self) -> list[Block]:
        """The second block of each stalk. The first stays, and grows again."""
        cells = set(self._search(["sugar_cane"], above=2, below=2))
        low, high = self.bounds[1]
        feet = (c for c in cells if c.offset(dy=-1) not in cells and low - 1 <= c.y <= high + 1)
        second = [cell.offset(dy=1) for cell in feet if cell.offset(dy=1) in cells]
        return self._context.client.blocks(sorted(second, key=lambda cell: cell.xyz))

    def _fruit(self) -> list[Block]:
        """Only what a stem has grown. Any other may be an ornament."""
        client = self._context.client
        stems = client.blocks(self._search([f"attached_{f}_stem" for f in _FRUITS], above=1))
        cells = [stem.position.step(Direction(stem.properties["facing"])) for stem in stems]
        return [block for block in client.blocks(cells) if block.name in _FRUITS]

    def _search(
        self, names: list[str], *, above: int = 0, below: int = 0, around: int = 0
    ) -> list[Position]:
        (west, east), (low, high), (north, south) = self.bounds
        box = [
            (west - around, east + around),
            (low - below, high + above),
            (north - around, south + around),
        ]
        radius = math.hypot(*(last - first for first, last in box)) / 2 + 3
        client = self._context.client
        return list(client.search(names, self.centre, radius, _MOST_BLOCKS, within=box))


def is_weed(block: Block) -> bool:
    """Air, or what is cleared from soil before it is sown: grass, a flower or thin snow."""
    is_small = is_natural(block.name) and not block.solid and not is_fluid(block.name)
    return is_air(block.name) or (is_small and block.name not in (*CROPS, "sugar_cane"))


def _wetted_by(water: Position) -> set[tuple[int, int, int]]:
    span = range(-WATER_REACH, WATER_REACH + 1)
    return {(water.x + x, water.y + y, water.z + z) for x, y, z in product(span, (0, -1), span)}
