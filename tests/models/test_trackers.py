from datetime import UTC, datetime

import pytest

from minefleet.errors import BadInput
from minefleet.models.trackers import Evidence, read_tracker
from minefleet.store.knowledge import Container
from support.states import game_state

COAL = {"type": "inventory", "item": "coal", "count": 4}
HOME = {"type": "location", "x": 0, "y": 64, "z": 0, "radius": 2}


def carrying(**bots):
    return {name: game_state(inventory=items) for name, items in bots.items()}


def test_the_bots_items_add_up_unless_one_must_have_them_all():
    evidence = Evidence(carrying(alice={"coal": 3}, bob={"coal": 1}))
    assert read_tracker(COAL).holds(evidence)
    assert read_tracker(COAL | {"pooled": False}).progress(evidence) == 0.75
    assert read_tracker(COAL | {"bot": "BOB"}).progress(evidence) == 0.25


def test_what_is_worn_counts_and_what_is_held_counts_once():
    state = game_state(
        inventory={"shield": 1}, held_item="shield", equipment={"off_hand": "shield"}
    )
    tracker = read_tracker({"type": "inventory", "item": "Shield", "count": 4})
    assert tracker.progress(Evidence({"alice": state})) == 0.5


def test_craft_counts_gains_and_a_hand_over_is_none():
    tracker = read_tracker(COAL | {"type": "craft"})
    start = carrying(alice={"coal": 9}, bob={})
    assert tracker.progress(Evidence(carrying(alice={}, bob={"coal": 9}), start=start)) == 0
    assert tracker.progress(Evidence(carrying(alice={}, bob={}), start=start)) == 0
    assert tracker.holds(Evidence(carrying(alice={"coal": 9}, bob={"coal": 4}), start=start))


def test_a_location_shows_the_share_of_the_way_covered():
    tracker, start = read_tracker(HOME), {"alice": game_state((22.5, 64, 0.5))}
    shares = [
        tracker.progress(Evidence({"alice": game_state((x, 64, 0.5))}, start=start))
        for x in (40.5, 22.5, 12.5, 2.5)
    ]
    assert shares == [0, 0, 0.5, 1]
    assert not read_tracker(HOME | {"dimension": "nether"}).holds(Evidence({"a": game_state()}))


def test_a_container_is_judged_by_what_it_last_held():
    seen = {"block": "chest", "dimension": "overworld", "seen_by": "bob"}
    chest = Container(**seen, position=(1, 2, 3), contents={"coal": 2}, seen_at=datetime.now(UTC))
    evidence, stored = Evidence(carrying(alice={"coal": 64}), [chest]), COAL | {"type": "container"}
    assert read_tracker(stored | {"position": "1 2 3"}).progress(evidence) == 0.5
    assert read_tracker(stored | {"position": "1 2 4"}).progress(evidence) == 0


def test_and_averages_and_or_takes_the_best():
    evidence = Evidence(carrying(alice={"coal": 2}))
    assert read_tracker({"type": "AND", "trackers": [COAL, HOME]}).progress(evidence) == 0.75
    assert read_tracker({"type": "or", "trackers": [COAL, HOME]}).holds(evidence)


def test_a_resolved_name_counts_its_whole_group_and_survives_json():
    nested = {"type": "or", "trackers": [{"type": "and", "trackers": [COAL | {"item": "log"}]}]}
    tracker = read_tracker(nested).resolved(lambda _: ("oak_log", "birch_log"))
    again = read_tracker(tracker.model_dump(mode="json"))
    assert again == tracker
    assert again.holds(Evidence(carrying(alice={"oak_log": 1, "birch_log": 3})))


@pytest.mark.parametrize(
    ("given", "told"),
    [
        ({"type": "inventry"}, "Did you mean 'inventory'"),
        ({"item": "coal"}, "type is missing"),
        (COAL | {"count": 0}, "count should be at least 1"),
        ({"type": "and", "trackers": [HOME, {"type": "craft"}]}, r"trackers\[2\].item is missing"),
        ("coal", "should be an object"),
    ],
)
def test_a_bad_tracker_is_refused_with_the_fix(given, told):
    with pytest.raises(BadInput, match=told):
        read_tracker(given)


def test_endless_nesting_is_refused():
    given = COAL
    for _ in range(2000):
        given = {"type": "and", "trackers": [given]}
    with pytest.raises(BadInput, match="nest at most 8 deep"):
        read_tracker(given)


def test_a_list_is_called_too_short_only_when_it_is():
    with pytest.raises(BadInput, match=r"^tracker: trackers\[1\].item is missing. Add it.$"):
        read_tracker({"type": "or", "trackers": [{"type": "inventory"}]})
    with pytest.raises(BadInput, match=r"trackers should have at least 1 item, not 0.$"):
        read_tracker({"type": "or", "trackers": []})
