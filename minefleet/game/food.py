"""What to eat."""

from collections.abc import Iterable

from minefleet.game.facts import FACTS
from minefleet.game.registry import Registry

STARVING: int = FACTS["food"]["starving"]
"""At this food level a player cannot run, and harmful food is better than none."""
HUNGRY: int = FACTS["food"]["hungry"]
FOOD_TO_HEAL: int = FACTS["food"]["toHeal"]

# From the mildest to the worst: hunger, an unknown effect, a teleport, then poison.
_HARMFUL = (
    *("chicken", "rotten_flesh", "suspicious_stew", "chorus_fruit"),
    *("poisonous_potato", "spider_eye", "pufferfish"),
)
_VALUABLE = ("golden_apple", "enchanted_golden_apple")
# Some versions of the data give these food points, though eating them feeds nobody.
_NOT_MEALS = ("ominous_bottle", "_bucket", "cake")


def best_food(carried: Iterable[str], registry: Registry, *, desperate: bool = False) -> str | None:
    """The most filling food. Golden apples come after all plain food, and harmful food last."""

    def drawbacks(name: str) -> tuple[int, int, float, str]:
        item = registry.items[name]
        harm = _HARMFUL.index(name) if name in _HARMFUL else -1
        worth = _VALUABLE.index(name) if name in _VALUABLE else -1
        return harm, worth, -(item.food_points + item.saturation), name

    meals = (
        name for name in carried if is_food(name, registry) and (desperate or name not in _HARMFUL)
    )
    return min(meals, key=drawbacks, default=None)


def is_harmful(food: str) -> bool:
    return food in _HARMFUL


def is_ordinary(food: str) -> bool:
    """Neither harmful, nor too valuable to eat unasked."""
    return food not in _HARMFUL and food not in _VALUABLE


def is_food(name: str, registry: Registry) -> bool:
    item = registry.items.get(name)
    return item is not None and item.food_points > 0 and not name.endswith(_NOT_MEALS)
