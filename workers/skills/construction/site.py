"""Compares a layout with the world. Sets of places are masks, indexed by y, z and x."""

import base64
from collections import Counter
from collections.abc import Collection, Iterable
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from minefleet.blueprints.layout import Layout
from minefleet.blueprints.targets import Target, Work
from minefleet.models.geometry import Position, Region

from ...bot.wire import cell_at
from ...context import JobContext

Mask = NDArray[np.bool_]


class BuildingSite:
    def __init__(self, context: JobContext, layout: Layout, origin: Position) -> None:
        self.layout, self.origin = layout, origin
        height, length, width = shape = layout.cells.shape
        self.region = Region(corners=(origin, origin.offset(width - 1, height - 1, length - 1)))
        self.bounds = self.region.bounds
        self._sides = self.region.sides
        self.work = np.full(shape, Work.UNSEEN, np.uint8)
        self.solid = np.zeros(shape, bool)
        self.was_built = np.zeros(shape, bool)
        """What has been seen to be right, although it may have been broken since."""
        self.heights = np.arange(origin.y, origin.y + height).reshape(-1, 1, 1)
        self.wanted = self.where(bool(target.item) for target in layout.targets)
        """The places that take an item."""
        self._context = context
        self._work_at = cache(lambda i, name, pairs: layout.targets[i].work_at(name, dict(pairs)))

    def survey(self, around: Position | None = None, radius: int = 0) -> None:
        """A place that is out of sight stays as it was last seen."""
        box = self.bounds
        if around:
            spans = zip(around.xyz, box, strict=True)
            box = [(max(low, at - radius), min(high, at + radius)) for at, (low, high) in spans]
        if any(low > high for low, high in box):
            return
        x, y, z = (slice(a - o, b - o + 1) for (a, b), o in zip(box, self.origin.xyz, strict=True))
        found, wanted = self._context.client.survey(box), self.layout.cells[y, z, x]
        seen = np.frombuffer(base64.b64decode(found.cells), "<u2").reshape(wanted.shape)
        pairs, inverse = np.unique(wanted.astype(np.uint32) << 16 | seen, return_inverse=True)
        states = [(one.name, tuple(one.properties.items())) for one in found.palette]
        work = np.array([self._work_at(p >> 16, *states[p & 0xFFFF]) for p in pairs.tolist()])
        is_loaded = np.array([one.name != "unloaded" for one in found.palette])[seen]
        np.copyto(self.work[y, z, x], work[inverse].reshape(seen.shape), "unsafe", is_loaded)
        solid = np.array([one.solid for one in found.palette])[seen]
        np.copyto(self.solid[y, z, x], solid, where=is_loaded)
        self.was_built[y, z, x] |= self.wanted[y, z, x] & (self.work[y, z, x] == Work.NONE)

    def needing(self, *kinds: Work) -> Mask:
        return np.isin(self.work, kinds)

    def where(self, is_meant: Iterable[bool]) -> Mask:
        """The places of some of the layout's targets."""
        return np.fromiter(is_meant, bool)[self.layout.cells]

    def taking(self, items: Collection[str]) -> Mask:
        return self.where(target.item in items for target in self.layout.targets)

    def mask_of(self, cells: Iterable[Position]) -> Mask:
        mask = np.zeros_like(self.solid)
        for index in filter(None, map(self.index_of, cells)):
            mask[index] = True
        return mask

    def index_of(self, cell: Position) -> tuple[int, int, int] | None:
        x, y, z = (at - start for at, start in zip(cell.xyz, self.origin.xyz, strict=True))
        width, height, length = self._sides
        return (y, z, x) if 0 <= y < height and 0 <= z < length and 0 <= x < width else None

    def has(self, mask: Mask, cell: Position) -> bool:
        return (index := self.index_of(cell)) is not None and bool(mask[index])

    def target_at(self, cell: Position) -> Target:
        return self.layout.targets[int(self.layout.cells[self.index_of(cell)])]

    def lowest(self, mask: Mask) -> int:
        return self.origin.y + int(mask.any(axis=(1, 2)).argmax())

    def highest(self, mask: Mask) -> int:
        return self.bounds[1][1] - int(mask[::-1].any(axis=(1, 2)).argmax())

    def nearest(self, mask: Mask, to: Position, limit: int | None = None) -> list[Position]:
        places = np.argwhere(mask)[:, [2, 0, 1]] + self.origin.xyz
        order = np.argsort(((places - to.xyz) ** 2).sum(axis=1), kind="stable")[:limit]
        return list(map(cell_at, places[order].tolist()))

    def around(self, cell: Position, radius: int) -> Mask:
        """A cube."""
        mask = np.zeros_like(self.solid)
        offsets = (at - start for at, start in zip(cell.xyz, self.origin.xyz, strict=True))
        x, y, z = (slice(max(0, at - radius), max(0, at + radius + 1)) for at in offsets)
        mask[y, z, x] = True
        return mask

    def items_for(self, mask: Mask) -> Counter[str]:
        items = Counter[str]()
        targets = self.layout.targets
        counts = np.bincount(self.layout.cells[mask], minlength=len(targets)).tolist()
        for target, count in zip(targets, counts, strict=True):
            items[target.item] += count * target.count
        return +items

    def share(self, index: int, team: int) -> Mask:
        """An equal part of every layer, in about the same place on each."""
        return np.asarray(self.wanted & ((self._ranks * team).astype(int) == index))

    @cached_property
    def _ranks(self) -> NDArray[np.float32]:
        """From 0 to 1 in each layer: round the middle, or along a site that is long and thin."""
        width, _, length = self._sides
        z, x = np.mgrid[:length, :width]
        key = np.arctan2(z - (length - 1) / 2, x - (width - 1) / 2)
        if max(length, width) > 2 * min(length, width):
            key = z if length > width else x
        ranks = np.zeros(self.solid.shape, np.float32)
        for layer, wanted in zip(ranks, self.wanted, strict=True):
            order = key[wanted].argsort(kind="stable").argsort()
            layer[wanted] = (order + 0.5) / max(1, len(order))
        return ranks

    @cached_property
    def sealed(self) -> Mask:
        """The rooms that the finished building has no way into."""
        return self._passable & ~self._outside

    @cached_property
    def shell(self) -> Mask:
        """The blocks that are seen from outside those rooms."""
        return self.wanted & _spread(self._outside)

    @cached_property
    def _passable(self) -> Mask:
        blocks = self._context.registry.blocks
        return self.where(
            not (target.item and blocks[target.state.name].solid)
            or target.state.name.endswith(("door", "_gate", "ladder", "carpet"))
            for target in self.layout.targets
        )

    @cached_property
    def _outside(self) -> Mask:
        outside = np.zeros_like(self._passable)
        while ((wider := _spread(outside) & self._passable) != outside).any():
            outside = wider
        return outside


def above(mask: Mask, layers: int = 1) -> Mask:
    """All that is at least so many layers above one of the places."""
    higher = np.zeros_like(mask)
    higher[layers:] = np.logical_or.accumulate(mask)[:-layers]
    return higher


def widened(mask: Mask) -> Mask:
    """With the eight neighbours of each place in its layer."""
    padded = np.pad(mask, ((0, 0), (1, 1), (1, 1)))
    rows = padded[:, :-2] | padded[:, 1:-1] | padded[:, 2:]
    return np.asarray(rows[:, :, :-2] | rows[:, :, 1:-1] | rows[:, :, 2:])


def _spread(mask: Mask) -> Mask:
    """With its neighbours. All that is beside or above the site counts as part of it."""
    padded = np.pad(mask, 1, constant_values=True)
    padded[0] = False
    shifted = [np.roll(padded, by, axis) for axis in range(3) for by in (1, -1)]
    return np.asarray(mask | np.logical_or.reduce(shifted)[1:-1, 1:-1, 1:-1])
