from collections import Counter

from minefleet.game.planner.types import SmeltStep
from minefleet.workers.skills.crafting.parallel_smelting import divide

IRON = SmeltStep("raw_iron", "iron_ingot", 5, "coal", 1)


def loads(furnaces, **spare):
    return [(s.count, s.fuel, s.fuel_count) for s in divide(IRON, furnaces, Counter(spare))]


def test_each_furnace_gets_the_fuel_that_wastes_least():
    assert loads(3, coal=1, oak_planks=3) == [
        (1, "oak_planks", 1),
        (2, "oak_planks", 2),
        (2, "coal", 1),
    ]


def test_there_are_no_more_furnaces_than_there_is_fuel_for():
    assert loads(4, coal=2) == [(2, "coal", 1), (3, "coal", 1)]
    assert loads(4, coal=1, stick=9) == []
