"""Eating."""

from collections import Counter

from minefleet.game.food import FOOD_TO_HEAL, HUNGRY, STARVING, best_food, is_harmful, is_ordinary

from ...bot.client import retry_after_reflex
from ...context import JobContext
from . import holding

_FULL, _BADLY_HURT = 20, 14
_MEAL_SECONDS = 6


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


def next_meal(context: JobContext) -> str | None:
    """What the bot would eat unasked."""
    state = context.client.state()
    allowed = (
        name
        for name in state.inventory.keys() - context.needs.reserved
        if is_ordinary(name) or is_harmful(name)
    )
    return best_food(allowed, context.registry, desperate=state.food <= STARVING)


def eat_until(context: JobContext, level: int) -> Counter[str]:
    """As far as its food goes. Returns what was eaten."""
    eaten: Counter[str] = Counter()
    while context.client.state().food < level and (food := next_meal(context)):
        if "hunger" not in context.needs.reflexes:
            # Or upkeep would break into this meal with one of its own.
            context.client.ignore("hunger", _MEAL_SECONDS)
        if not eat(context, food):
            break
        eaten[food] += 1
    return eaten


def eat_meal(context: JobContext) -> str | None:
    """The upkeep. A wounded bot eats its fill, since it then heals eight times as fast."""
    health = context.client.state().health
    level = _FULL if health <= _BADLY_HURT else FOOD_TO_HEAL if health < _FULL else HUNGRY + 1
    eaten = ", ".join(f"{count} {name}" for name, count in eat_until(context, level).items())
    return f"Ate {eaten}. Food is {context.client.last_state.food}." if eaten else None
