"""Compares one level of an area with an empty one."""

from dataclasses import dataclass, field
from itertools import product

from minefleet.game.blocks import is_air, is_fluid, is_log, is_natural
from minefleet.models.geometry import SIDES, Direction, Position
from minefleet.store.knowledge import is_container

from ...bot.wire import Block
from ...bot.wire.routing import Box
from ...context import JobContext


@dataclass
class Layer:
    dry: list[Block] = field(default_factory=list)
    wet: list[Block] = field(default_factory=list)
    """To be dug too, but a fluid would flow in."""
    leaks: list[Block] = field(default_factory=list)
    """Fluid that touches the area from outside."""
    sources: list[Block] = field(default_factory=list)
    """Those within it. What flows from them drains by itself."""
    kept: list[Block] = field(default_factory=list)
    """What this job may not break."""
    flooded: int = 0
    """Cells of the area that hold a fluid."""

    @property
    def is_done(self) -> bool:
        return self.remaining == len(self.kept)

    @property
    def remaining(self) -> int:
        return len(self.dry) + len(self.wet) + len(self.kept) + self.flooded


def survey(context: JobContext, bounds: Box, y: int, *, force: bool) -> Layer:
    (west, east), (_, top), (north, south) = bounds
    inside = [Position(x=x, y=y, z=z) for x, z in product(*map(_span, (bounds[0], bounds[2])))]
    rim = [c for c in ring(bounds, y) if west <= c.x <= east or north <= c.z <= south]
    lid = [cell.offset(dy=1) for cell in inside] if y == top else []
    found = context.client.blocks([*inside, *rim, *lid])
    fluids = {block.position: block for block in found if is_fluid(block.name)}
    own = found[: len(inside)]
    layer = Layer(flooded=sum(block.position in fluids for block in own))
    layer.leaks = [block for block in found[len(inside) :] if block.position in fluids]
    layer.sources = [b for b in own if b.position in fluids and b.is_source]
    solid = [block for block in own if not is_air(block.name) and block.position not in fluids]
    for block, may_break in zip(solid, _may_break(context, solid, force), strict=True):
        is_wet = any(block.position.step(side) in fluids for side in (*SIDES, Direction.UP))
        (layer.kept if not may_break else layer.wet if is_wet else layer.dry).append(block)
    return layer


def ring(bounds: Box, y: int) -> list[Position]:
    """The cells around the area, each beside the last."""
    (west, east), _, (north, south) = bounds
    columns = [
        *((x, north - 1) for x in range(west, east + 2)),
        *((east + 1, z) for z in range(north, south + 2)),
        *((x, south + 1) for x in range(east, west - 2, -1)),
        *((west - 1, z) for z in range(south, north - 2, -1)),
    ]
    return [Position(x=x, y=y, z=z) for x, z in columns]


def _may_break(context: JobContext, blocks: list[Block], force: bool) -> list[bool]:
    """Logs pass here. The miner tells a tree from a building."""
    made = [(b.name, b.position) for b in blocks if not (is_natural(b.name) or is_log(b.name))]
    were_placed = context.shared(lambda known: known.were_placed(context.dimension, made))
    # A chest may hold anybody's items, whoever placed it.
    foreign = {
        cell
        for (name, cell), is_ours in zip(made, were_placed, strict=True)
        if not force and (not is_ours or is_container(name))
    }
    kinds = context.registry.blocks
    return [b.loaded and kinds[b.name].breakable and b.position not in foreign for b in blocks]


def _span(ends: tuple[int, int]) -> range:
    return range(ends[0], ends[1] + 1)
