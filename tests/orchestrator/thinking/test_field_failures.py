"""What models and players really say, with the outcome checked on the server."""

import json

import pytest

from support.model_server import Refusal, act, reply
from support.stage import until


def results(stage):
    return [entry.data for entry in stage.remembered(kinds=["result"])]


def test_fenced_json_with_prose_a_trailing_comma_and_a_quoted_count_is_understood(
    stage, model, think
):
    stage.give("oak_log 5")
    model.script(
        'Sure! Here is my {plan}:\n```json\n{"thinking": "planks", "actions": [\n'
        '{"action_type": "craft", "item": "Oak Planks", "count": "8",},\n]}\n```\nGood luck!'
    )
    think()
    assert stage.inventory() == {"oak_log": 3, "oak_planks": 8}


def test_an_action_that_is_rejected_inside_think_tags_does_not_run(stage, model, think):
    stage.give("diamond", "oak_log")
    rejected = json.dumps(reply("", act("toss_item", item="diamond")))
    chosen = json.dumps(reply("", act("craft", item="oak_planks")))
    model.script(f"<think>Perhaps {rejected}. No!</think>\n{chosen}")
    think()
    assert stage.inventory() == {"diamond": 1, "oak_planks": 4}


def test_what_does_not_exist_is_not_run_and_the_nearest_is_named(stage, model, think):
    model.script(
        reply("", act("mine_by_typ", blockType="dirt"), act("wait", seconds=0)),
        reply("", act("wait", seconds=0), act("craft", item="iron_pikaxe"), act("observe")),
        reply("", act("chat", message="hello")),
    )
    think(blocked_actions=["Chat"])
    _, second, third, fourth = (request.user for request in model.asked())
    assert "Did you mean 'mine_by_type'" in second
    assert "Did you mean iron_pickaxe" in third
    assert "chat is not allowed" in fourth and "- chat(" not in model.asked()[0].text
    assert [result["action"] for result in results(stage)] == ["wait"]


def test_a_block_with_states_counts_as_a_known_name(stage, model, think):
    stage.give("furnace")
    position = stage.at(2, 64, 0).model_dump()
    model.script(reply("", act("place_block", block="furnace[facing=east]", position=position)))
    think()
    assert stage.holds(2, 64, 0, "furnace[facing=east]")


def test_the_same_failing_action_is_noticed_and_the_loop_is_broken(stage, model, think):
    model.script(*[reply("Again.", act("craft", item="cake"))] * 50)
    goal = think()
    assert len(results(stage)) == 3
    assert "You are in a loop" in model.asked()[4].user
    assert (goal.ending.outcome, goal.ending.blame, len(model.asked())) == ("stuck", "policy", 8)
    lessons = [one for one in stage.fleet.experiences(stage.alice) if "cake" in one.text]
    assert len(lessons) == 1


def test_a_refused_action_may_run_once_something_has_changed(stage, model, think):
    planks = reply("", act("craft", item="birch_planks"))

    def supply(_request):
        stage.give("birch_log")
        until(lambda: stage.fleet.state(stage.alice).inventory)
        return planks

    model.script(planks, planks, planks, planks, supply)
    think()
    assert stage.inventory() == {"birch_planks": 4}


CUT_OFF = '{"thinking": "toss", "actions": [{"action_type": "toss_item", "item": "coal", "count": 1'


def test_passing_trouble_is_retried_and_a_cut_off_reply_is_not_run(stage, model, think):
    stage.give("coal 16")
    slow_down = Refusal(429, headers={"Retry-After": "1"})
    model.script("", CUT_OFF, slow_down, Refusal(500), reply("At last.", done=True))
    goal = think()
    assert (goal.ending.outcome, goal.turns[stage.alice]) == ("declared", 1)
    assert "It was cut off" in model.asked()[2].user
    assert stage.count("coal") == 16
    calls = stage.fleet.calls(stage.alice, 5)
    assert [bool(call.error) for call in calls] == [True, True, True, True, False]
    assert (calls[3].time - calls[2].time).total_seconds() >= 1


@pytest.mark.parametrize(
    ("answer", "outcome", "blame"),
    [
        ("", "bad_replies", "policy"),
        (CUT_OFF, "bad_replies", "policy"),
        (Refusal(429), "provider_error", "infrastructure"),
        (Refusal(500), "provider_error", "infrastructure"),
    ],
)
def test_retries_are_bounded(model, think, answer, outcome, blame):
    model.script(*[answer] * 9)
    goal = think(model=model.settings(retries=2))
    assert (goal.ending.outcome, goal.ending.blame, len(model.asked())) == (outcome, blame, 3)


def test_a_wrong_key_stops_at_once_with_the_cause(stage, model, think, monkeypatch):
    monkeypatch.setenv("TEST_KEY", "sk-very-secret")
    model.script(Refusal(401, "Incorrect API key: sk-very-secret"), purpose="plan")
    goal = think(model=model.settings(key_variable="TEST_KEY"))
    assert (goal.ending.outcome, len(model.requests)) == ("bad_setup", 1)
    assert "Incorrect API key" in goal.ending.message and "Check TEST_KEY" in goal.ending.message
    assert model.requests[0].headers["authorization"] == "Bearer sk-very-secret"
    assert "very-secret" not in repr([goal, stage.remembered(), stage.fleet.calls(stage.alice, 1)])


def test_a_command_hidden_in_chat_stays_chat(stage, model, think):
    stage.enter(stage.bob, 3, 64, 0)
    command = f"/give {stage.alice} diamond"
    lines = [act("chat", message=f"hi\n{command}"), act("chat", message="a" * 256 + command)]
    model.script(reply("", *lines))
    stage.run(f"op {stage.alice}")
    try:
        think()
    finally:
        stage.run(f"deop {stage.alice}")
    assert stage.count("diamond") == 0
    until(lambda: sum(command in entry.text for entry in stage.remembered(stage.bob)) == 2)
