import pytest
from pydantic import ValidationError

from minefleet import Result
from minefleet.actions import MineByType, results
from minefleet.actions.registry import all_definitions
from minefleet.workers.skills.mining.safety import CHECKS
from support.result_data import check

HERE = {"x": 0, "y": 64, "z": 0}


def result(action, data, code=None):
    status = "failed" if code else "succeeded"
    return Result(job_id="1", bot="alice", action=action, status=status, code=code, data=data)


def test_every_built_in_action_has_a_result_model():
    built_in = [
        one for one in all_definitions().values() if one.__module__.startswith("minefleet.")
    ]
    assert built_in and [one for one in built_in if not one.result_model] == []


def test_the_data_of_a_failure_can_be_read_as_a_typed_object():
    data = MineByType.result_model.model_validate({"mined": 2, "check": "tool"})
    assert (data.mined, data.collected, data.left) == (2, {}, [])


def test_every_safety_check_is_listed():
    assert [results.FailureData(check=name).check for name in CHECKS] == list(CHECKS)


@pytest.mark.parametrize(
    "wrong",
    [
        result("mine_by_type", {"dug": 1}),
        result("mine_by_type", {"mined": "1"}),
        result("mine_by_type", {"check": "tool"}),
        result("mine_at_position", {"advanced": 1}, "NO_BLOCK"),
        result("move_to_block", {"block": {"name": "dirt", "position": HERE, "distance": 1}}),
        result("use_furnace", {"output": {"item": "coal", "count": 1}}),
        result("wait", {"position": HERE}, "CANCELLED"),
    ],
    ids=lambda wrong: f"{wrong.action}-{next(iter(wrong.data))}",
)
def test_the_game_tests_notice_data_that_the_model_does_not_describe(wrong):
    with pytest.raises((AssertionError, ValidationError)):
        check(wrong)
