"""The ground round a site: where a builder has left it, and where its tower can stand."""

from collections.abc import Collection, Iterator

import numpy as np

from minefleet.game.blocks import is_natural, is_replaceable
from minefleet.models.geometry import Column, Position

from ...context import JobContext
from .. import protection
from ..areas.layers import ring
from .site import BuildingSite, Mask

_HEIGHTS = sorted(range(-4, 9), key=abs)
"""From the site's floor. In a cave or a hall, the ground is not the surface."""
_MOST_PLACES, _MOST_TOWER_PLACES, _MOST_SAMPLES = 40, 48, 1000


def around(
    context: JobContext,
    site: BuildingSite,
    scaffolds: Collection[Position],
    near: Position | None = None,
) -> list[Position]:
    """Places to stand just outside the site, nearest first."""
    feet, columns = (
        near or context.feet(),
        ring([(low - 1, high + 1) for low, high in site.bounds], 0),
    )
    columns = sorted(columns[:: 1 + len(columns) // (2 * _MOST_PLACES)], key=feet.distance_to)
    built = {(cell.x, cell.z) for cell in scaffolds}
    free = [column for column in columns if (column.x, column.z) not in built]
    found = (_standing_room(context, site, column) for column in free[:_MOST_PLACES])
    return [cell for cell in found if cell]


def tower_places(
    context: JobContext, site: BuildingSite, work: Mask, level: int, scaffolds: Collection[Position]
) -> Iterator[Position]:
    """Columns that the building never grows into, and that are near the work on the most layers."""
    places = np.argwhere(work if work.any() else site.wanted)
    places = places[:: 1 + len(places) // _MOST_SAMPLES]
    xs, zs = places[:, 2] + site.origin.x, places[:, 1] + site.origin.z
    layers = np.flatnonzero(np.diff(places[:, 0], prepend=-1))
    free = ~site.wanted.any(axis=0) & (site.heights == site.origin.y)
    middle = Position(x=int(xs.mean()), y=site.origin.y, z=int(zs.mean()))
    columns = [*ring(site.bounds, 0), *site.nearest(free, middle, _MOST_SAMPLES)]
    built = {(cell.x, cell.z) for cell in scaffolds}

    def cost(column: Position) -> float:
        away = abs(xs - column.x) + abs(zs - column.z)
        return float(np.minimum.reduceat(away, layers).mean() + 0.1 * away.mean())

    best = sorted((one for one in columns if (one.x, one.z) not in built), key=cost)
    for column in best[:_MOST_TOWER_PLACES]:
        if (base := _standing_room(context, site, column)) and _is_open(context, base, level + 2):
            yield base


def _standing_room(context: JobContext, site: BuildingSite, column: Position) -> Position | None:
    cells = [Position(x=column.x, y=site.origin.y + up, z=column.z) for up in _HEIGHTS]
    if room := next((b for b in context.client.blocks(cells) if b.standable), None):
        return room.position
    y = context.client.ground_height(Column(x=column.x, z=column.z))
    return None if y is None else Position(x=column.x, y=y, z=column.z)


def _is_open(context: JobContext, base: Position, top: int) -> bool:
    cells = [base.offset(dy=up) for up in range(-1, max(1, top - base.y))]
    floor, *shaft = context.client.blocks(cells)
    return (
        floor.full
        and all(is_replaceable(b.name) or is_natural(b.name) for b in shaft)
        and not any(
            block.water or protection.protection_of(context, block.position) for block in shaft
        )
    )
