"""Combat mode. The worker fights as a reflex; the loop only waits, and later reads of it."""

from ..thinker import Thinker


def await_calm(thinker: Thinker) -> bool:
    """Waits while any reflex has the bot. False if it had to wait."""
    was_calm = True
    while thinker.stores.roster.status(thinker.bot).reflex:
        thinker.rest()
        was_calm = False
    return was_calm
