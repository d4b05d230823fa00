"""What a builder takes from storage, and when."""

from collections import Counter

from minefleet.workers.skills.construction.loads import Loader, from_stock

TWO_SLOTS = Loader(2, lambda item: 1 if item == "bed" else 64)


def test_a_load_fills_its_stacks_with_what_higher_layers_take():
    layers = [Counter(stone=10, bed=1), Counter(glass=5), Counter(stone=100, bed=1)]
    assert TWO_SLOTS.load(layers) == Counter(stone=64, bed=1)
    assert not Loader(-1, TWO_SLOTS.stack_size).load(layers)


def test_a_trip_is_made_as_soon_as_that_costs_no_further_trip():
    layers = [Counter(stone=9), Counter(planks=9), Counter(planks=9), Counter(glass=9)]
    assert not TWO_SLOTS.is_time_to_go(layers, Counter(stone=9, planks=18))
    assert TWO_SLOTS.is_time_to_go(layers[1:], Counter(planks=18))
    assert not TWO_SLOTS.is_time_to_go(layers[1:], TWO_SLOTS.load(layers[1:]))


def test_a_bot_with_no_room_does_not_set_out():
    assert not Loader(0, TWO_SLOTS.stack_size).is_time_to_go([Counter(stone=1)], Counter())


def test_own_items_are_used_first_and_the_stock_goes_to_the_lowest_layers():
    layers = [Counter(stone=4, glass=1)] * 3
    assert from_stock(layers, Counter(stone=5), Counter(stone=4)) == [
        Counter(),
        Counter(stone=3),
        Counter(stone=1),
    ]
