"""Walls and a roof right around the bot, which are taken down again afterwards."""

from collections.abc import Mapping
from contextlib import suppress

from minefleet.game.blocks import falls, is_fluid, is_ground, is_log
from minefleet.game.scaffold_blocks import SCAFFOLD_BLOCKS
from minefleet.game.tools import best_tool, yields_drop
from minefleet.models.geometry import SIDES, Point, Position
from minefleet.plugins import Failure

from ...bot.client import retry_after_reflex
from ...bot.wire import Block
from ...context import JobContext
from .. import protection
from ..building.placement_site import is_free
from ..inventory import holding
from ..mining import breaking
from ..mining.collecting import Collector
from ..movement import goals
from ..movement.path_options import PathOptions
from ..movement.walking import walk

_A_FEW_STEPS = PathOptions(budget=300)
_CLIMBING_OUT = PathOptions(digging=True, building=True, escaping=True, budget=1500)
_DIGGING_ON = PathOptions(digging=True, building=True, escaping=True, budget=60)
_TUNNEL_LENGTH = 12
_PIT_DEPTH = 3
"""The least at which the roof has the ground beside it to be placed against."""
_SITE_RADIUS = 6
_SIEGE_DISTANCE = 5
_PICKUP_SECONDS = 0.7
_PLACING_ROUNDS = 3

Blocks = Mapping[Position, Block]


class Shelter:
    def __init__(self, context: JobContext) -> None:
        self._context = context
        self._remains = context.session.shelter
        self._placed = self._remains.blocks

    def close(self, towards: Point | None = None) -> bool:
        """Where the bot stands, or right beside it. The side `towards` a foe is built first."""
        context = self._context
        blocks = self._survey(1)
        feet = context.feet()
        cells = [feet, *(feet.step(side) for side in SIDES)]
        costs = {cell: cost for cell in cells if (cost := self._cost(cell, blocks)) is not None}
        spot = min(costs, key=lambda cell: costs[cell] + 2 * (cell != feet), default=None)
        if spot is None or costs[spot] > sum(self._materials().values()):
            return False
        return walk(context, goals.at(spot), _A_FEW_STEPS) and self._seal(spot, towards)

    def build_nearby(self) -> bool:
        """With time to choose: walls if it has the blocks, and else a pit with a lid."""
        context = self._context
        blocks, feet, carried = self._survey(_SITE_RADIUS), context.feet(), self._materials()
        spots = sorted((b.position for b in blocks.values() if b.standable), key=feet.distance_to)
        for spot in spots:
            if (cost := self._cost(spot, blocks)) is None or cost > sum(carried.values()):
                continue
            if walk(context, goals.at(spot), _A_FEW_STEPS) and self._seal(spot):
                return True
        pits = (spot for spot in spots if self._suits_pit(spot, blocks, bool(carried)))
        pit = next((spot for spot in pits if walk(context, goals.at(spot), _A_FEW_STEPS)), None)
        return pit is not None and self._dig_in(pit)

    def wait(self, seconds: float) -> None:
        retry_after_reflex(self._context.client.pause)(seconds)

    def is_besieged(self) -> bool:
        return any(mob.hostile for mob in self._context.client.mobs(_SIEGE_DISTANCE))

    def open(self) -> None:
        """Takes its blocks back from the top down, and fills a pit as it climbs out."""
        context, collector = self._context, Collector(self._context)
        if context.needs.is_leaving_shelter:
            # A fight has interrupted that, and it goes on with these blocks too.
            return
        context.needs.is_leaving_shelter = True
        try:
            while self._placed:
                # The roof hides the block that it was placed against.
                cell = max(reversed(self._placed), key=lambda cell: cell.y)
                self._placed.remove(cell)
                with suppress(Failure):
                    self._take_back(cell)
                    collector.expect_from(cell)
        finally:
            context.needs.is_leaving_shelter = False
        top, self._remains.pit_top = self._remains.pit_top, None
        if top and top.distance_to(context.feet()) <= _SITE_RADIUS:
            self.wait(_PICKUP_SECONDS)
            scaffold = list(context.scaffold)
            if not walk(context, goals.at(top), _CLIMBING_OUT):
                walk(context, goals.SURFACE, _CLIMBING_OUT)
            context.scaffold[:] = scaffold
        collector.collect()

    def tunnel_away(self, foe: Point) -> bool:
        """Leaves the walls standing between them, digs down and away, and closes the tunnel."""
        context = self._context
        start = cell = context.feet()
        side = max(SIDES, key=lambda side: foe.distance_to(start.step(side).foot))
        for length in range(_TUNNEL_LENGTH):
            behind, cell = cell, cell.step(side).offset(dy=-(length < _PIT_DEPTH))
            if not walk(context, goals.at(cell), _DIGGING_ON):
                break
            for up in (0, 1) if length == _PIT_DEPTH else ():
                with suppress(Failure):
                    self._fill(behind.offset(dy=up), cell)
        if has_left := context.feet().distance_to(start) > _PIT_DEPTH:
            self._placed.clear()
        return has_left

    @retry_after_reflex
    def _take_back(self, cell: Position) -> None:
        context = self._context
        is_near = cell.distance_to(context.feet()) <= _TUNNEL_LENGTH
        if not is_near or context.client.block(cell).name not in self._kinds:
            return
        is_far = breaking.clear(context, cell, force=True) == "out_of_reach"
        if is_far and walk(context, goals.reach([cell]), _A_FEW_STEPS):
            breaking.clear(context, cell, force=True)

    @property
    def _kinds(self) -> list[str]:
        """What it builds with, the most expendable first. Dirt may turn to grass meanwhile."""
        wood = (n for n in self._context.registry.blocks if n.endswith("_planks") or is_log(n))
        return [*SCAFFOLD_BLOCKS, *wood, "grass_block"]

    def _materials(self) -> dict[str, int]:
        """First what it can take back quickly, and last what the job is to deliver."""
        inventory, blocks = self._context.client.state().inventory, self._context.registry.blocks
        names = [name for name in self._kinds if name in inventory]
        names.sort(key=lambda n: not yields_drop(blocks[n], best_tool(blocks[n], inventory)))
        names.sort(key=self._context.needs.reserved.__contains__)
        return {name: inventory[name] for name in names}

    def _survey(self, radius: int) -> Blocks:
        feet, across = self._context.feet(), range(-radius - 1, radius + 2)
        heights = range(-_PIT_DEPTH - 2, 5) if radius > 1 else range(-1, 3)
        cells = [feet.offset(x, y, z) for x in across for z in across for y in heights]
        return {block.position: block for block in self._context.client.blocks(cells)}

    def _cost(self, spot: Position, blocks: Blocks) -> int | None:
        """The blocks that it takes to close in a spot. None where that cannot be done."""
        around = [blocks.get(cell) for cell in _walls_of(spot)]
        floor, room = blocks.get(spot.offset(dy=-1)), blocks.get(spot)
        if not (floor and room and floor.solid and room.standable and not room.water):
            return None
        gaps = [block for block in around if not (block and block.full)]
        if not all(block and self._may_fill(block) for block in gaps):
            return None
        # A wall over a hole needs a footing, and a roof a block beside it.
        footings = [blocks.get(spot.step(side).offset(dy=-1)) for side in SIDES]
        if any(block and block.name == "farmland" for block in footings):
            return None
        return len(gaps) + sum(not (block and block.solid) for block in footings) + bool(gaps)

    def _may_fill(self, block: Block) -> bool:
        return is_free(block) and not protection.protection_of(self._context, block.position)

    def _seal(self, spot: Position, towards: Point | None = None) -> bool:
        walls = _walls_of(spot)
        if towards:
            walls.sort(
                key=lambda c: (
                    c.y > spot.y + 1,
                    towards.distance_to(c.offset(dy=spot.y - c.y).foot),
                )
            )
        for _ in range(_PLACING_ROUNDS):
            gaps = [block for block in self._context.client.blocks(walls) if not block.full]
            if not gaps:
                return True
            for gap in gaps:
                with suppress(Failure):
                    self._fill(gap.position, spot)
        return all(block.full for block in self._context.client.blocks(walls))

    @retry_after_reflex
    def _fill(self, cell: Position, spot: Position) -> None:
        if self._put(cell) != "unsupported":
            return
        is_roof = (cell.x, cell.z) == (spot.x, spot.z)
        supports = [cell.step(side) for side in SIDES] if is_roof else [cell.offset(dy=-1)]
        if any(self._put(support) == "placed" for support in supports):
            self._put(cell)

    def _put(self, cell: Position) -> str:
        context = self._context
        block = context.client.block(cell)
        if not self._may_fill(block) or not (materials := self._materials()):
            return "refused"
        holding.hold(context, next(iter(materials)))
        # Listed first, since a reflex may interrupt the wait for the server's answer.
        self._placed.append(cell)
        if (outcome := context.client.place(cell)) != "placed":
            self._placed.remove(cell)
        return outcome

    def _suits_pit(self, spot: Position, blocks: Blocks, has_lid: bool) -> bool:
        context = self._context
        shaft = [spot.offset(dy=-depth) for depth in range(1, _PIT_DEPTH + 2)]
        cells = [*shaft, *(cell.step(side) for cell in shaft[:-1] for side in SIDES)]
        if not all(cell in blocks and blocks[cell].full for cell in cells):
            return False
        names = [blocks[cell].name for cell in shaft[:-1]]
        kinds = [context.registry.blocks[name] for name in names]
        carried = context.client.last_state.inventory
        return (
            all(
                is_ground(kind.name) and yields_drop(kind, best_tool(kind, carried))
                for kind in kinds
            )
            and (has_lid or not all(falls(name) or "snow" in name for name in names))
            and not is_fluid(blocks[spot].name)
            and not any(protection.protection_of(context, cell) for cell in shaft[:-1])
        )

    def _dig_in(self, top: Position) -> bool:
        context = self._context
        self._remains.pit_top = top
        for depth in range(_PIT_DEPTH):
            if not walk(context, goals.at(top.offset(dy=-depth)), _A_FEW_STEPS):
                return False
            retry_after_reflex(breaking.clear)(context, top.offset(dy=-depth - 1), force=True)
            self.wait(0.3)
        self.wait(_PICKUP_SECONDS)
        bottom = top.offset(dy=-_PIT_DEPTH)
        return walk(context, goals.at(bottom), _A_FEW_STEPS) and self._seal(bottom)


def _walls_of(spot: Position) -> list[Position]:
    """Each before what is placed against it."""
    return [*(spot.step(side).offset(dy=up) for side in SIDES for up in (0, 1)), spot.offset(dy=2)]
