from datetime import UTC, datetime
from pathlib import Path

import pytest

from minefleet import BadInput, GameState
from minefleet.actions import definitions, parse_action
from minefleet.actions.reference import markdown
from minefleet.actions.registry import handlers
from minefleet.workers.actions import load_handlers

HERE = {"x": 0, "y": 64, "z": 0}
CALM = {
    "time": datetime.now(UTC),
    "version": "1.21.4",
    "dimension": "overworld",
    "game_mode": "survival",
    "position": HERE,
    "health": 20,
    "food": 20,
    "oxygen": 20,
    "inventory": {},
    "used_slots": 0,
}


def offered(**changes):
    state = GameState(**CALM | changes)
    return {name for name, action in definitions().items() if action.should_activate(state)}


def near(kind):
    return [{"id": 1, "name": "x", "kind": kind, "position": HERE, "distance": 3}]


def test_the_reference_in_the_docs_is_the_generated_one():
    page = Path(__file__).parents[2] / "docs" / "reference" / "actions.md"
    assert page.read_text(encoding="utf-8") == markdown(), "run `make docs`"


@pytest.mark.parametrize("name", definitions())
def test_every_action_has_a_description_and_a_handler(name):
    assert definitions()[name].description()
    load_handlers()
    assert definitions()[name] in handlers


@pytest.mark.parametrize(
    ("changes", "added"),
    [
        ({"food": 15}, set()),
        ({"food": 14}, {"eat"}),
        ({"food": 20, "carries_food": True}, set()),
        ({"food": 19, "carries_food": True}, {"eat"}),
        ({"oxygen": 15}, set()),
        ({"oxygen": 14}, {"swim_to_land"}),
        ({"in_water": True}, {"swim_to_land"}),
        ({"underground": True}, {"go_to_surface"}),
        ({"used_slots": 30}, set()),
        ({"used_slots": 31}, {"toss_item"}),
        ({"inventory": {"dirt": 1}}, {"equip"}),
        ({"entities": near("mob")}, {"kill_mob", "move_to_entity"}),
        ({"entities": near("player")}, {"give_item", "move_to_entity"}),
    ],
)
def test_an_action_is_offered_from_exactly_its_threshold(changes, added):
    assert offered(**changes) - offered() == added
    assert "observe" not in offered(**changes)


def test_spellings_of_one_action_are_one_action():
    spellings = [
        {"action_type": "MOVE", "x": 1, "y": "64", "z": -2.5, "reachDistance": 2},
        {"actionType": "move", "position": [1, 64, -3], "reach_distance": "2"},
        {"action_type": "Move", "Position": "1, 64, -3", "REACH_DISTANCE": 2.0},
    ]
    assert len({parse_action(spelling) for spelling in spellings}) == 1


@pytest.mark.parametrize(
    ("action", "words"),
    [
        ({"action_type": "mine_by_typ"}, "Did you mean 'mine_by_type'"),
        ({"action_type": "mine_by_type", "blockTyp": "x"}, "Did you mean 'blockType'"),
        ({"action_type": "mine_by_type", "blockType": "x", "count": 0}, "count should be greater"),
        ({"action_type": "mine_by_type", "blockType": "x", "count": True}, "should be a number"),
        ({"action_type": "mine_in_direction", "direction": "left"}, "'+x'"),
        ({"action_type": "move", "x": 1, "y": 2}, "position.z is missing"),
        ({"action_type": "wait", "seconds": float("nan")}, "seconds should"),
        ({"action_type": "chat", "message": " "}, "should not be empty"),
        ({"action_type": "chat", "message": "\ud800"}, "message should"),
    ],
)
def test_bad_input_names_the_field_and_the_fix(action, words):
    with pytest.raises(BadInput) as refusal:
        parse_action(action)
    assert words in str(refusal.value)
