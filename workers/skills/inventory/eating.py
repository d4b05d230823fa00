"""Eating."""

from minefleet.game.food import best_food

from ...bot.client import retry_after_reflex
from ...context import JobContext
from . import holding

STARVING = 6
"""At this food level a player cannot run, and harmful food is better than none."""


@retry_after_reflex
def eat(context: JobContext, item: str) -> bool:
    """Whether the server says that it was eaten."""
    holding.hold(context, item)
    is_eaten = context.client.eat()
    if is_eaten:
        # The new food level comes with the next tick.
        with context.client.unguarded():
            context.client.pause(0.1)
    context.client.state(confirmed=True)
    return is_eaten


def eat_if_hungry(context: JobContext, below: int) -> None:
    while (state := context.client.state()).food < below:
        food = best_food(state.inventory, context.registry, desperate=state.food <= STARVING)
        if food is None or not eat(context, food):
            return
