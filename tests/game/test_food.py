from minefleet.game.food import best_food
from minefleet.game.registry import Registry


def test_the_most_filling_plain_food_is_eaten_first(any_registry: Registry) -> None:
    assert best_food(["apple", "cooked_beef", "bread", "dirt"], any_registry) == "cooked_beef"
    assert best_food(["golden_apple", "apple"], any_registry) == "apple"


def test_harmful_food_is_eaten_only_in_despair_and_the_mildest_first(registry: Registry) -> None:
    carried = ["pufferfish", "rotten_flesh", "spider_eye"]
    assert best_food(carried, registry) is None
    assert best_food(carried, registry, desperate=True) == "rotten_flesh"
    assert best_food([*carried, "potato"], registry, desperate=True) == "potato"


def test_what_cannot_be_eaten_from_the_hand_is_no_food(any_registry: Registry) -> None:
    assert best_food(["cake", "cod_bucket", "ominous_bottle"], any_registry, desperate=True) is None
