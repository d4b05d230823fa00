import pytest

from minefleet.game.planner.types import MineStep
from minefleet.plugins import Failure
from minefleet.workers.skills.crafting.yields import YieldTracker


@pytest.fixture
def tracker():
    return YieldTracker(MineStep(("iron_ore",), ("raw_iron",), 100), average=1, carried=5)


def test_iron_that_became_armour_is_mined_again_and_is_no_lost_drop(tracker):
    for mined in (8, 16, 24, 32):
        assert tracker.lacking(5 + 8) == 92
        assert tracker.lacking(5) == 100
        assert not tracker.is_losing_drops(mined, pending=0)


def test_drops_that_still_lie_there_are_not_lost(tracker):
    assert not tracker.is_losing_drops(20, pending=20)


def test_the_third_place_that_gives_little_ends_the_work(tracker):
    for place in (1, 2):
        tracker.lacking(5 + place)
        assert tracker.is_losing_drops(10 * place, pending=0)
        assert not tracker.is_losing_drops(10 * place, pending=0)
    with pytest.raises(Failure, match="Mining 30 iron_ore gave only 2 raw_iron"):
        tracker.is_losing_drops(30, pending=0)
