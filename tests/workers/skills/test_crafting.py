"""Which crafts of one burst the server carried out, as read from the change in the inventory."""

from collections import Counter

from minefleet.game.planner.types import CraftStep
from minefleet.workers.skills.crafting.recipes import crafts_done

PLANKS = CraftStep("oak_planks", 1, 4, (("oak_log",),), needs_table=False)
STICKS = CraftStep("stick", 1, 4, (("oak_planks",), ("oak_planks",)), needs_table=False)
SWORD = CraftStep("wooden_sword", 1, 1, (("oak_planks",), ("oak_planks",), ("stick",)), True)
STEPS = [PLANKS, STICKS, SWORD]


def test_a_craft_counts_although_later_ones_used_up_all_that_it_made():
    assert crafts_done(STEPS, Counter(oak_log=-1, stick=3, wooden_sword=1)) == (STEPS, {})


def test_a_craft_that_gave_nothing_does_not_count():
    assert crafts_done(STEPS, Counter(oak_log=-1, oak_planks=2, stick=4)) == ([PLANKS, STICKS], {})


def test_what_another_recipe_made_is_left_over():
    done, instead = crafts_done(STEPS, Counter(oak_log=-1, oak_planks=2, torch=4))
    assert (STICKS in done, SWORD in done, instead["torch"]) == (False, False, 4)


def test_a_craft_counts_although_an_earlier_one_used_up_the_same_item():
    steps = [STICKS, PLANKS]
    assert crafts_done(steps, Counter(oak_log=-1, oak_planks=2, stick=4)) == (steps, {})
