import threading

import pytest

from minefleet import BadInput, Decision, Policy
from minefleet.actions import Craft
from minefleet.thinking.policy import load_policy
from support.shell import ROOT


def policy_that(decide):
    return type("Mine", (Policy,), {"main": lambda _, situation: decide(situation)})


def test_a_users_class_decides(stage, think):
    stage.give("oak_log")
    policy = policy_that(lambda seen: Decision(seen.bot, [Craft(item="oak_planks")]))
    assert think("obtain 4 oak_planks", policy=policy).ending.outcome == "reached"
    assert stage.inventory() == {"oak_planks": 4}


@pytest.mark.parametrize(
    ("decide", "outcome"),
    [
        (lambda _: Decision(), "turn_limit"),
        (lambda _: Decision(done=True), "turn_limit"),
        (lambda _: Decision(give_up=True), "gave_up"),
        (lambda _: 1 / 0, "policy_error"),
        (lambda _: None, "policy_error"),
    ],
)
def test_a_policy_that_does_not_do_the_work_is_to_blame(think, decide, outcome):
    ending = think("obtain coal", policy=policy_that(decide), max_turns=1).ending
    assert (ending.outcome, ending.blame) == (outcome, "policy")


def test_a_policy_that_waits_is_not_stuck(think, monkeypatch):
    monkeypatch.setattr("minefleet.orchestrator.thinking.modes.main._LONGEST_REST", 0.01)
    ending = think("obtain coal", policy=policy_that(lambda _: Decision()), max_turns=12).ending
    assert ending.outcome == "turn_limit"


def test_a_policy_that_hangs_is_left_behind(think):
    over = threading.Event()
    ending = think(policy=policy_that(lambda _: over.wait()), max_seconds=0.5).ending
    over.set()
    assert ending.outcome == "time_limit"


def test_the_example_policy_tidies_up(stage, think):
    chest = stage.chest(2, 64, 0)
    stage.succeeds("use_chest", position=chest)
    stage.give("dirt 5", "bread")
    goal = think("tidy up", policy=f"{ROOT}/config/tidy_policy.py:Tidy")
    assert goal.ending.outcome == "declared"
    assert (stage.contents(chest), stage.inventory()) == ({"dirt": 5}, {"bread": 1})


@pytest.mark.parametrize(
    ("name", "told"),
    [("nowhere.py:X", "No such file"), ("json:loads", "subclass"), ("minefleet:Policy", "`main`")],
)
def test_what_is_no_policy_is_refused(name, told):
    with pytest.raises(BadInput, match=told):
        load_policy(name)
