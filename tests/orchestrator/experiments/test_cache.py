"""Trials that take their replies from an earlier run."""

import json

import pytest

from minefleet import BadInput
from minefleet.local.launch import shut_down
from minefleet.models.goals import CacheSettings
from minefleet.models.thinking_settings import ModelSettings
from minefleet.orchestrator.experiments.execution.daemon_home import DaemonHome
from minefleet.orchestrator.experiments.spec.experiment import Experiment
from minefleet.orchestrator.thinking.models.reply import ModelReply, ModelRequestFailed
from minefleet.orchestrator.thinking.models.reply_cache import ReplyCache
from minefleet.store.calls import Prompt
from support.model_server import ModelServer, act, reply
from support.shell import Shell

PROMPT = Prompt(system="s", user="u")
STUDY = """
speed = "max"
seeds = [1, 2]
conditions = ["m"]
models.m = {{ name = "scripted", base_url = "{url}" }}

[[tasks]]
name = "sticks"
goal = "obtain 4 stick"
world = "hills"

[[tasks]]
name = "left out"
goal = "obtain 1 diamond"
"""


def cache_in(folder, temperature=None, **settings):
    model = ModelSettings(name="gpt-test", temperature=temperature)
    return ReplyCache(CacheSettings(folder=folder, **settings), model)


def test_a_reply_is_kept_for_its_request_seed_repeat_and_turn(tmp_path):
    first = cache_in(tmp_path)
    for text in "ab":
        assert not first.reply_to(PROMPT, [], lambda text=text: ModelReply(text=text))[1]
    again = cache_in(tmp_path, offline=True)
    assert [again.reply_to(PROMPT, [], None)[0].text for _ in range(2)] == ["a", "b"]
    for other in ({"seed": 1}, {"repeat": 2}, {"temperature": 1}):
        with pytest.raises(ModelRequestFailed, match="has no reply"):
            cache_in(tmp_path, offline=True, **other).reply_to(PROMPT, [], None)
    for path in tmp_path.iterdir():
        path.write_text("{")
    with pytest.raises(ModelRequestFailed, match="It is damaged"):
        cache_in(tmp_path).reply_to(PROMPT, [], None)


def test_only_and_offline_say_what_is_wrong(tmp_path):
    tasks = [{"name": name, "goal": "obtain dirt"} for name in ("Wood 1", "wood 2", "iron")]
    experiment = Experiment.read({"name": "x", "tasks": tasks}, "test")
    assert [task.name for task in experiment.with_only(["wood*"]).tasks] == ["Wood 1", "wood 2"]
    with pytest.raises(BadInput, match="Did you mean 'iron'"):
        experiment.with_only(["irn"])
    with pytest.raises(BadInput, match="Name them with --cache"):
        experiment.with_cache(tmp_path / "absent", offline=True)


@pytest.mark.long
@pytest.mark.practice_world
def test_an_offline_run_makes_no_call_and_ends_in_the_same_ticks(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def next_step(request):
        if "result: obtain" in request.user:
            return reply("Now the sticks.", act("craft", item="stick", count=4))
        return reply("Wood first.", act("look"), act("obtain", item="log", count=2))

    def run(name, *flags):
        options = ("--name", name, "--cache", "replies", "--only", "stick*", "--no-flower")
        shell("experiment", "run", file, *options, *flags)
        lines = (tmp_path / "results" / name / "trials.jsonl").read_text().splitlines()
        facts = ("seed", "outcome", "seconds", "turns")
        return sorted([json.loads(line)[key] for key in facts] for line in lines)

    with ModelServer() as model, Shell(tmp_path) as shell:
        model.script(*[next_step] * 20)
        (file := tmp_path / "study.toml").write_text(STUDY.format(url=model.url))
        try:
            first, calls = run("first"), len(model.requests)
            second = run("second", "--offline")
        finally:
            shut_down(DaemonHome(shell.home.path))
    assert [trial[1] for trial in first] == ["success", "success"]
    assert second == first and len(model.requests) == calls == 6
