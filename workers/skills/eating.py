"""Eating."""

from minefleet.game.food import best_food

from ..body import resumed
from ..work import Work
from . import hands

STARVING = 6
"""At this food level a player cannot run, and harmful food is the lesser evil."""


@resumed
def eat(work: Work, item: str) -> bool:
    """Whether the server says that it was eaten."""
    hands.hold(work, item)
    is_eaten = work.body.eat()
    if is_eaten:
        # The new food level comes with the next tick.
        with work.body.unguarded():
            work.body.pause(0.1)
    work.body.state(confirmed=True)
    return is_eaten


def eat_if_hungry(work: Work, below: int) -> None:
    while (state := work.body.state()).food < below:
        food = best_food(state.inventory, work.registry, desperate=state.food <= STARVING)
        if food is None or not eat(work, food):
            return
