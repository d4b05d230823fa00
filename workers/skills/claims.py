"""Keeps two bots of a fleet from going for the same block."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from minefleet.models.geometry import Position

from ..bot.bridge import BridgeError
from ..bot.client import retry_after_reflex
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


@contextmanager
def in_turn(
    context: JobContext, cell: Position, poll_seconds: float, waiting_text: str = ""
) -> Iterator[None]:
    """Waits until no teammate has the claim, and then holds it."""
    with claimed(context, cell) as is_ours:
        while not is_ours:
            if waiting_text:
                context.report(waiting_text)
            retry_after_reflex(context.client.pause)(poll_seconds)
            is_ours = claim(context, cell)
        yield


def unclaimed(context: JobContext, cells: Sequence[Position]) -> list[Position]:
    holders = context.shared(lambda known: known.claimants(context.dimension, cells))
    return [cell for cell, bot in zip(cells, holders, strict=True) if bot in (None, context.bot)]
