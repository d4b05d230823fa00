import re
import signal

import pytest

from support.model_server import act, reply
from support.shell import finish
from support.stage import until

LONG_WAIT = reply("I stand guard.", act("wait", seconds=600))


@pytest.fixture
def scripted(model):
    return "--model", "scripted", "--base-url", model.url


def test_think_shows_the_thoughts_and_ends_with_the_goal(stage, shell):
    stage.give("oak_log")
    stage.succeeds("observe")
    out = shell.run("think", stage.alice.upper(), "--goal", "obtain 4 oak_planks").out
    assert re.search(r"thought +I need 4 more oak_planks", out)
    assert out.splitlines()[-1].startswith("reached: ")
    assert stage.count("oak_planks") == 4
    assert re.search(r"main +reached +100%.*obtain 4 oak_planks \(baseline\)", shell("status").out)


def test_a_limit_is_a_failure_and_the_last_call_can_be_read(stage, shell, model, scripted):
    model.script(reply("\x1b[2J", act("wait", seconds=0)))
    words = ("think", stage.alice, "--goal", "Wait.", *scripted, "--max-turns", 1, "--json")
    answer = shell.run(*words, status=1)
    assert answer.json["ending"]["outcome"] == "turn_limit" and "\x1b" not in answer.err
    assert (
        shell.json("prompt", stage.alice, "--call", "last")["prompt"]["user"]
        == model.asked()[0].user
    )


def test_a_detached_goal_goes_on_until_it_is_stopped(stage, shell, model, scripted):
    model.script(LONG_WAIT)
    shell.run("think", stage.alice, "--goal", "Guard.", *scripted, "--detach")
    until(lambda: stage.fleet.bot(stage.alice).running)
    assert "Goal: Guard." in shell("prompt", stage.alice).out
    (bot,) = (one for one in shell.json("status")["bots"] if one["name"] == stage.alice)
    assert (bot["mode"], bot["goal"]["status"], bot["goal"]["turns"]) == ("main", "active", 1)

    assert [result["status"] for result in shell.json("stop", stage.alice)] == ["cancelled"]
    until(lambda: not shell.processes())
    assert (stage.fleet.bot(stage.alice).goal.status, len(model.asked())) == ("stopped", 1)


def test_ctrl_c_stops_the_bot(stage, shell, tmp_path):
    (tmp_path / "idle.py").write_text(
        "from minefleet import Decision, Policy\n"
        "class Idle(Policy):\n"
        "    def main(self, _): return Decision('', [{'action_type': 'wait', 'seconds': 600}])\n"
    )
    process = shell.start("think", stage.alice, "--goal", "Guard.", "--policy", "idle.py:Idle")
    job = stage.fleet.job(until(lambda: stage.fleet.bot(stage.alice).running))
    process.send_signal(signal.SIGINT)
    finish(process, 130)
    assert job.wait(60).status == "cancelled"
    assert stage.fleet.bot(stage.alice).goal.status == "stopped"


@pytest.mark.parametrize(
    ("words", "told"),
    [
        ("--goal dance", "A model is needed"),
        ("--goal dance --model llama3", "PROVIDER:MODEL"),
        ("--goal dance --model m --base-url localhost:80", "should look like http://"),
        ("--goal dance --base-url http://127.0.0.1:1", "Name it with --model"),
        ("--goal dance --model ollama:m --key-variable sk-abc", "name of an environment variable"),
        ("--goal dance --model ollama:m --key-variable NOT_SET", "Set NOT_SET"),
        ("--goal dance --model ollama:m --max-cost 1", "price of ollama:m is unknown"),
        ("--goal dance --model ollama:m --max-turns 0", "max_turns should be greater"),
        ("--goal dance --model ollama:m --block fly", "Unknown action 'fly'"),
        ("--goal dance --model ollama:m --policy a:B", "either a model or a policy"),
        ("--max-turns 3", "Add --goal"),
        ("", "has no goal to continue"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(stage_fleet, shell, words, told):
    before = stage_fleet.fleet.goal_of(stage_fleet.bots[0])
    answer = shell("think", stage_fleet.bots[0], *words.split(), status=2)
    assert told in answer.err and "sk-abc" not in answer.err
    assert stage_fleet.fleet.goal_of(stage_fleet.bots[0]) == before
