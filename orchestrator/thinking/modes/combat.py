"""Combat mode. The worker fights as a reflex; the loop only waits, and later reads of it."""

from ..agent import Agent


def await_reflexes(agent: Agent) -> bool:
    """Waits while any reflex has the bot. False if it had to wait."""
    was_calm = True
    while agent.stores.roster.status(agent.bot).reflex:
        agent.rest()
        was_calm = False
    return was_calm
