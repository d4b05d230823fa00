"""Single trials, on the shared fleet."""

import re
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from minefleet.errors import BadInput
from minefleet.models.trackers import read_tracker
from minefleet.orchestrator.experiments.execution.judge import Judge
from minefleet.orchestrator.experiments.execution.play import TrialAborted, TrialPlayer
from minefleet.orchestrator.experiments.execution.trial_spec import TrialSpec
from minefleet.orchestrator.experiments.execution.world_setup import stage as set_up
from minefleet.orchestrator.experiments.spec.experiment import Experiment
from support.model_server import ModelServer, Refusal, act, reply
from support.stage import until

pytestmark = pytest.mark.practice_world

CRAFT = act("craft", item="stick", count=4)
PRICE = {"input": 1000, "output": 0}
"""A dollar a call."""


@pytest.fixture
def model():
    with ModelServer() as model:
        yield model


@pytest.fixture
def play(stage, model):
    def play(loop_state, *, watch=lambda _: None, money_left=None, settings=None, **task):
        usual = {"name": "t", "goal": "obtain 4 stick", "inventory": {"oak_planks": 2}}
        usual |= {"position": stage.at(0, 64, 0), "max_turns": 2}
        fields = {"name": "x", "conditions": loop_state, "tasks": usual | task, **(settings or {})}
        fields["models"] = {"m": model.settings(retries=1, price=PRICE)}
        experiment = Experiment.read(fields, "test")
        (task,), (condition,) = experiment.tasks, experiment.conditions
        brief = TrialSpec(experiment, task, condition, task.team(None), money_left)
        set_up(stage.fleet, task, brief.team, 1, None)
        verdict, play.detail = TrialPlayer(stage.fleet, brief, watch).run()
        return verdict

    return play


@pytest.mark.parametrize("control", ["idle", "boaster"])
def test_doing_nothing_and_claiming_success_both_score_nothing(play, control):
    verdict = play(control)
    assert (verdict.outcome, verdict.code, verdict.progress) == ("failure", "turn_limit", 0)


def test_the_baseline_pools_what_two_bots_hold(play, stage):
    starts = [{"inventory": {"pink_dye": 1}}, {"inventory": {"white_wool": 1}, "spread": 3}]
    verdict = play("baseline", goal="obtain 1 pink_wool", starts=starts, max_turns=9)
    assert verdict.outcome == "success" and verdict.curve[-1] == (verdict.seconds, 1)
    assert stage.count("pink_wool") + stage.count("pink_wool", stage.bob) == 1


def test_a_building_is_scored_by_its_blocks_and_a_stray_one_counts_against_it(play, stage):
    wall = {"palette": {"#": "cobblestone"}, "layers": [["###", "..."]]}
    task = {"blueprints": {"wall": wall}, "inventory": {"cobblestone": 2}}
    task["tracker"] = {"type": "structure", "blueprint": "wall", "position": stage.at(2, 64, 0)}
    stage.set(2, 64, 0, "cobblestone")
    stage.set(4, 64, 1, "oak_leaves[persistent=true]")
    assert play("boaster", **task).progress == 1 / 4
    assert play("baseline", **task).outcome == "success"
    assert stage.all_hold((2, 64, 0), (4, 64, 0), "cobblestone") and stage.holds(4, 64, 1, "air")


def test_what_the_bots_believe_does_not_count(play, model, stage):
    chest = stage.chest(2, 64, 0, "coal 5")

    def rob_the_chest(_):
        stage.run("item replace block ~2 64 ~0 container.0 with air")
        return reply("The coal is there.", CRAFT)

    model.script(reply("", act("use_chest", position=chest.xyz)), rob_the_chest)
    parts = [
        {"type": "container", "position": chest, "item": "coal", "count": 5},
        {"type": "inventory", "item": "stick"},
    ]
    verdict = play("m", tracker={"type": "and", "trackers": parts})
    assert (verdict.outcome, verdict.code, verdict.progress) == ("failure", "unconfirmed", 0.5)


def test_a_task_that_is_solved_from_the_start_is_invalid(play):
    verdict = play("idle", on_start="give alice stick 4")
    assert (verdict.outcome, verdict.code, verdict.mend) == ("invalid", "solved_at_start", "task")


def test_a_command_that_the_server_refuses_is_named(play):
    with pytest.raises(BadInput, match="refused `setblock 0 64 0 chset`"):
        play("idle", setup="setblock 0 64 0 chset")


def test_a_game_rule_may_have_the_name_of_another_version(play, stage):
    try:
        play("idle", setup="gamerule spawn_phantoms false", on_start="give alice stick 4")
        assert "false" in stage.fleet.console("gamerule doInsomnia")
    finally:
        stage.run("gamerule doInsomnia true")


def test_a_death_is_counted_and_the_trial_goes_on(play, model, stage):
    def die(_):
        stage.run("kill alice")
        until(lambda: any(entry.data.get("event") == "death" for entry in stage.remembered()))
        return reply("", act("wait", seconds=0.1))

    model.script(die)
    verdict = play("m", settings={"pause": "never"})
    assert (verdict.outcome, verdict.code, verdict.deaths) == ("failure", "turn_limit", 1)


def test_the_time_limit_ends_a_job(play, model):
    model.script(reply("", act("wait", seconds=60)))
    verdict = play("m", max_seconds=1)
    assert (verdict.outcome, verdict.code, verdict.seconds) == ("failure", "time_limit", 1)


def test_a_job_that_is_still_stopping_when_the_trial_ends_is_in_the_record(play, model, stage):
    stores, worker = stage.fleet.stores, psutil.Process(stage.fleet.bot(stage.alice).worker_pid)

    def thaw_when_the_trial_is_over(keeper):
        try:
            until(lambda: not stores.loop_states.is_alive(keeper))
        finally:
            worker.resume()

    def end_during_the_job(_):
        if stores.jobs.running(stage.alice):
            worker.suspend()
            threads.submit(thaw_when_the_trial_is_over, stores.goals.of(stage.alice).keeper)
            raise TrialAborted("failure", "time_limit", "The test has ended it.")

    model.script(reply("", act("wait", seconds=60)))
    with ThreadPoolExecutor(1) as threads:
        verdict = play("m", watch=end_during_the_job)
    results = [entry.data for entry in play.detail.trajectory if entry.kind == "result"]
    assert [(one["action"], one["status"]) for one in results] == [("wait", "cancelled")]
    assert verdict.jobs == 1


@pytest.mark.parametrize(
    ("answer", "outcome", "code"),
    [
        (Refusal(429), "lost", "provider_error"),
        (Refusal(500), "lost", "provider_error"),
        (Refusal(401), "invalid", "bad_setup"),
        ("Sure! I will craft them.", "failure", "bad_replies"),
    ],
)
def test_a_providers_trouble_is_told_from_a_models(play, model, answer, outcome, code):
    model.script(*[answer] * 20)
    verdict = play("m", max_turns=20)
    assert (verdict.outcome, verdict.code) == (outcome, code)


def test_the_world_and_the_clock_stand_while_a_model_thinks(play, model, stage):
    seen, times = [], []

    def slowly(_):
        times.append(stage.fleet.console("time query gametime"))
        until(lambda: seen and seen[-1].paused_seconds > 6)
        times.append(stage.fleet.console("time query gametime"))
        return reply("At last.", give_up=True)

    model.script(slowly)
    verdict = play("m", watch=seen.append, max_seconds=6)
    assert times[0] == times[1] and verdict.code == "gave_up"
    assert (verdict.model_calls, verdict.input_tokens, verdict.cost) == (2, 2000, 2)
    assert "At last." in play.detail.calls[-1]["reply"]
    assert "running" in stage.fleet.console("tick query")


def test_a_provider_that_hangs_loses_the_trial(play, model):
    seen = []
    model.script(lambda _: until(lambda: seen == ["over"]) and reply())
    verdict = play("m", settings={"max_pause_seconds": 0.5, "pause": "clock"})
    seen.append("over")
    assert (verdict.outcome, verdict.code) == ("lost", "provider_too_slow")


@pytest.mark.parametrize(("own", "left", "outcome"), [(1, 5, "failure"), (5, 1, "stopped")])
def test_only_a_tasks_own_cost_limit_counts_against_the_policy(play, own, left, outcome):
    verdict = play("m", max_cost=own, money_left=left)
    assert (verdict.outcome, verdict.code, verdict.cost) == (outcome, "cost_limit", 1)


def test_a_blocked_action_is_neither_shown_nor_run(play, model, stage):
    model.script(reply("", CRAFT))
    assert play("m", starts=[{"blocked_actions": "craft"}], max_turns=1).outcome == "failure"
    assert stage.inventory() == {"oak_planks": 2}
    assert not re.search(r"^\W*craft\b", model.asked()[0].text, re.MULTILINE)


def test_the_judge_sees_both_halves_of_a_chest_and_where_a_bot_stands(stage):
    left = stage.chest(2, 64, 0, "coal 1", block="chest[type=left,facing=north]")
    stage.chest(3, 64, 0, "coal 3", block="chest[type=right,facing=north]")
    parts = [
        {"type": "container", "position": left, "item": "coal", "count": 4},
        {"type": "location", "position": stage.at(9, 64, 0), "radius": 1},
    ]
    tracker = read_tracker({"type": "and", "trackers": parts})
    judge = Judge(stage.fleet.console, tracker, {stage.alice: stage.fleet.state(stage.alice)})
    assert judge.progress() == 0.5
    stage.put(stage.alice, 9, 64, 0)
    assert judge.progress() == 1


def test_private_bots_learn_of_each_other_only_through_chat(play, model, stage):
    def answer(request):
        if "Your name is bob" in request.system:
            is_asked = "wool, please" in request.user and "white_wool" in request.user
            gift = act("give_item", to="alice", item="white_wool")
            return reply("", gift if is_asked and "Gave" not in request.user else wait)
        if "1 white_wool" in request.user:
            return reply("", act("craft", item="pink_wool"))
        if "You do not know how pink_wool is made" in request.user:
            return reply("", act("chat", message="bob, wool, please"), wait)
        return reply("", act("obtain", item="pink_wool"))

    wait = act("wait", seconds=1)
    model.script(*[answer] * 40)
    starts = [
        {"inventory": {"pink_dye": 1}, "goal": "Dye it.", "unknown_recipes": "pink_wool"},
        {"inventory": {"white_wool": 1}, "goal": "Be helpful.", "spread": 3},
    ]
    tracker = {"type": "inventory", "item": "pink_wool", "bot": "alice"}
    task = {"goal": "The whole story.", "starts": starts, "tracker": tracker, "inventory": {}}
    verdict = play([{"model": "m", "private": True}], **task, max_turns=20)

    assert verdict.outcome == "success" and stage.count("pink_wool") == 1
    alices, bobs = (
        [one.user for one in model.requests if f"Your name is {bot}" in one.system]
        for bot in ("alice", "bob")
    )
    assert "Goal: Dye it." in alices[0] and "alice has 1 pink_wool" in alices[0]
    assert "You do not know the recipe for pink_wool" in alices[0]
    assert not re.search("white_wool|Be helpful|whole story", alices[0])
    assert not re.search("pink_|Dye it|whole story", "".join(bobs))


def test_the_baseline_makes_each_bot_its_own_dish_from_what_the_other_holds(play, stage):
    starts = [{"inventory": {"white_wool": 1, "coal": 1}}, {"inventory": {"pink_dye": 1}}]
    starts[1] |= {"inventory": {"pink_dye": 1, "stick": 1}, "spread": 3}
    dishes = {"alice": "pink_wool", "bob": "torch"}
    parts = [{"type": "inventory", "item": item, "bot": bot} for bot, item in dishes.items()]
    tracker = {"type": "and", "trackers": parts}
    verdict = play("baseline", starts=starts, tracker=tracker, inventory={}, max_turns=9)
    assert (verdict.outcome, verdict.jobs) == ("success", 4)
    assert (stage.inventory(), stage.inventory(stage.bob)) == ({"pink_wool": 1}, {"torch": 4})


@pytest.mark.long
def test_the_kitchen_has_all_that_two_cooks_need(play, stage):
    dishes = {"alice": "baked_potato", "bob": "cooked_porkchop"}
    parts = [{"type": "inventory", "item": item, "bot": bot} for bot, item in dishes.items()]
    task = {"tracker": {"type": "and", "trackers": parts}, "bots": 2, "inventory": {}}
    try:
        assert play("baseline", scene="kitchen", max_turns=9, **task).outcome == "success"
        assert stage.count("baked_potato") == stage.count("cooked_porkchop", stage.bob) == 1
    finally:
        stage.run("kill @e[type=!player]")
