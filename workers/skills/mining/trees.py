"""Tells the logs of a tree from those of a building."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import product

from minefleet.game.blocks import is_air, is_fluid, is_leaves, is_log, is_natural
from minefleet.models.geometry import Direction, Position

from ...bot.wire import Block
from ...context import JobContext

_RADIUS = 20
_MOST_LOGS = 1500
# What grows on trees, and what a bot at work places beside one.
_HARMLESS = ("bee_nest", "cocoa", "creaking_heart", "shroomlight", "bedrock", "fire", "unloaded")
_HARMLESS_ENDINGS = ("_sapling", "_propagule", "torch", "crafting_table", "furnace")


@dataclass(frozen=True)
class LogCluster:
    """Logs that touch each other."""

    cells: frozenset[Position]
    is_built: bool
    has_crown: bool
    """Leaves that grew, rather than were placed."""


def log_cluster_at(context: JobContext, cell: Position) -> LogCluster:
    kinds = [name for name in context.registry.blocks if is_log(name)]
    logs = context.client.search(kinds, cell, _RADIUS, _MOST_LOGS, exposed=False)
    cells = connected(cell, logs)
    around = {log.step(side) for log in cells for side in Direction} - cells
    blocks = context.client.blocks(list(around))
    names = [logs[log] for log in cells if log in logs]
    cluster = judge(cells, names, blocks)
    if not (cluster.is_built and cluster.has_crown):
        return cluster
    # A living tree stays one when the fleet has built against it.
    pairs = [(block.name, block.position) for block in blocks]
    ours = context.shared(lambda known: known.were_placed(context.dimension, pairs))
    return judge(cells, names, [b for b, is_ours in zip(blocks, ours, strict=True) if not is_ours])


def connected(start: Position, logs: Collection[Position]) -> frozenset[Position]:
    unvisited = {log.xyz: log for log in logs if log != start}
    found = [start]
    for log in found:
        for dx, dy, dz in product((-1, 0, 1), repeat=3):
            if other := unvisited.pop((log.x + dx, log.y + dy, log.z + dz), None):
                found.append(other)
    return frozenset(found)


def judge(
    cells: frozenset[Position], names: Iterable[str], around: Collection[Block]
) -> LogCluster:
    is_built = (
        any(name.startswith("stripped_") for name in names)
        or any(_is_crafted(block.name) for block in around)
        or _forms_a_wall(cells)
    )
    leaves = [block for block in around if is_leaves(block.name)]
    has_crown = any(str(leaf.properties.get("persistent")).lower() != "true" for leaf in leaves)
    return LogCluster(cells, is_built, has_crown)


def _is_crafted(name: str) -> bool:
    is_wild = is_air(name) or is_fluid(name) or is_natural(name) or is_log(name)
    return not (is_wild or name in _HARMLESS or name.endswith(_HARMLESS_ENDINGS))


def _forms_a_wall(cells: frozenset[Position]) -> bool:
    """Four long and two high. No trunk is wider than two, nor than three with a branch."""
    places = {cell.xyz for cell in cells}
    return any(
        all(
            (x + dx * along, y + up, z + dz * along) in places
            for along in range(4)
            for up in (0, 1)
        )
        for x, y, z in places
        for dx, dz in ((1, 0), (0, 1))
    )
