import pytest

from minefleet import BadInput
from minefleet.orchestrator.arguments import read_action


@pytest.mark.parametrize(
    ("words", "parameters"),
    [
        ("move x=-5 y=64 z=-0.5", {"position": {"x": -5, "y": 64, "z": -1}}),
        ("MOVE position=-5,64,3 dig=yes", {"position": {"x": -5, "y": 64, "z": 3}, "dig": True}),
        ("move position=[1,2,3]", {"position": {"x": 1, "y": 2, "z": 3}}),
        ('move position={"x":1,"y":2,"z":3}', {"position": {"x": 1, "y": 2, "z": 3}}),
        ("mine-in-direction direction=-x count=20", {"direction": "-x", "count": 20}),
        ("mine_by_type blockType=铁矿 count＝5", {"block_type": "铁矿", "count": 5}),
        ('mine_by_type block-type="stone" direction=null', {"block_type": "stone"}),
        (
            '{"action_type":"MINE_BY_TYPE","count":2} blockType=log',
            {"block_type": "log", "count": 2},
        ),
        (
            'use_chest x=1 y=2 z=3 operations=[{"action_type":"put_items","item":"coal"}]',
            {
                "position": {"x": 1, "y": 2, "z": 3},
                "operations": [{"action_type": "put_items", "item": "coal"}],
            },
        ),
    ],
)
def test_values_are_read_by_what_the_parameter_takes(words, parameters):
    action, *pairs = words.split()
    assert read_action(action, pairs).parameters() == parameters


@pytest.mark.parametrize(
    "text", ["007", "1.10", "true", "null", "[afk]", '{"a": 1}', "a=b", 'he said "no"', "一\n二"]
)
def test_text_stays_as_it_was_typed(text):
    assert read_action("chat", [f"message={text}"]).parameters() == {"message": text}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("chat hello", "not key=value"),
        ("wait seconds=1 seconds=2", "given twice"),
        ("wait seconds=1 Seconds=2", "given twice"),
        ("wait seconds=NaN", "seconds should"),
        ("wait seconds=", "seconds should"),
        ("use_chest x=1 y=2 z=3 operations=[{item:coal}]", "operations, line 1, column 3"),
        ('{"action_type":', "invalid JSON"),
        ("[1] count=2", "An action is an object"),
        ("{} count=2", "action_type is missing"),
        ("chat message=\udcff", "message should"),
    ],
)
def test_what_cannot_be_read_is_named(words, message):
    action, *pairs = words.split()
    with pytest.raises(BadInput, match=message):
        read_action(action, pairs)
