"""Keeps two bots of a fleet from going for the same block."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from minefleet.geometry import Position

from ..bridge import BridgeStop
from ..work import Work


def claim(work: Work, cell: Position) -> bool:
    """Takes or renews the claim. False while a teammate has it."""
    return work.shared(lambda known: known.claim(work.bot, work.dimension, cell))


@contextmanager
def claimed(work: Work, cell: Position) -> Iterator[bool]:
    dimension = work.dimension
    try:
        yield claim(work, cell)
    finally:
        # When Redis is away and the job has been stopped, the claim is left to lapse.
        with suppress(BridgeStop):
            work.shared(lambda known: known.release(work.bot, dimension, cell))


def unclaimed(work: Work, cells: Sequence[Position]) -> list[Position]:
    holders = work.shared(lambda known: known.claimants(work.dimension, cells))
    return [cell for cell, bot in zip(cells, holders, strict=True) if bot in (None, work.bot)]
