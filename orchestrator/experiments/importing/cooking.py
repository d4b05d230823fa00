"""Finds the ingredients of a `cooking` task that neither its bots nor its kitchen have."""

from collections import Counter
from collections.abc import Mapping

from minefleet.game.drops import block_yields, mob_yields
from minefleet.game.planner.planning import plan
from minefleet.game.planner.types import (
    STATIONS,
    ItemPlan,
    NoRecipe,
    PlannerInput,
    StepKind,
    exchange,
)
from minefleet.game.registry import Registry

from ..spec.kitchen import ANIMALS, PLANTS

_PLENTY = 1000
_PANTRY = ("bowl", "gold_ingot", "milk_bucket")


def lacking_ingredients(
    dishes: Mapping[str, int], carried: Counter[str], registry: Registry
) -> Counter[str]:
    """For each dish in turn, from what the earlier ones have left."""
    yields = [*(block_yields(plant, registry) for plant in PLANTS), *map(mob_yields, ANIMALS)]
    farm = Counter({item: _PLENTY for some in yields for item in some})
    milk = Counter(milk_bucket=carried["bucket"])
    left, lacking = carried + farm + milk, Counter[str]()
    for dish, count in dishes.items():
        ready = left.pop(dish, 0)
        wanted = max(0, count - ready)
        try:
            missing = _missing(dish, wanted, left, registry)
            left += missing
            for step in _plan(dish, wanted, left, registry).steps:
                takes, gives, _ = exchange(step)
                left = left - takes + gives
        except NoRecipe:
            missing = Counter({dish: wanted})
        left[dish] = max(0, left[dish] + ready - count)
        lacking += missing
    return lacking


def _missing(dish: str, count: int, items: Counter[str], registry: Registry) -> Counter[str]:
    """In the forms that the tasks' recipes name: a bowl, and not the log that it is made of."""
    if not _plan(dish, count, items, registry).missing:
        return Counter()
    pantry = Counter(dict.fromkeys(_PANTRY, _PLENTY))
    missing = Counter(_plan(dish, count, items + pantry, registry).missing)
    steps = _plan(dish, count, items + pantry + missing, registry).steps
    used = sum((exchange(step)[0] for step in steps), Counter[str]())
    return missing + ((used & pantry) - items)


def _plan(dish: str, count: int, items: Counter[str], registry: Registry) -> ItemPlan:
    at_hand = PlannerInput(items, stations=STATIONS, fuelled=_PLENTY)
    return plan((dish,), count, at_hand, registry, means=StepKind.CRAFT | StepKind.SMELT)
