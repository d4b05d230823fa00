"""Keeps two bots of a fleet from going for the same block."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from minefleet.models.geometry import Position

from ..bot.bridge import BridgeError
from ..context import JobContext


def claim(context: JobContext, cell: Position) -> bool:
    """Takes or renews the claim. False while a teammate has it."""
    return context.shared(lambda known: known.claim(context.bot, context.dimension, cell))


@contextmanager
def claimed(context: JobContext, cell: Position) -> Iterator[bool]:
    dimension = context.dimension
    try:
        yield claim(context, cell)
    finally:
        # When Redis is away and the job has been stopped, the claim is left to lapse.
        with suppress(BridgeError):
            context.shared(lambda known: known.release(context.bot, dimension, cell))


def unclaimed(context: JobContext, cells: Sequence[Position]) -> list[Position]:
    holders = context.shared(lambda known: known.claimants(context.dimension, cells))
    return [cell for cell, bot in zip(cells, holders, strict=True) if bot in (None, context.bot)]
